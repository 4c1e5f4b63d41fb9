// Written by `npm run pin`.
export const pinnedHash = "5236c0f03a9cfc61-ac7b5c8b";
