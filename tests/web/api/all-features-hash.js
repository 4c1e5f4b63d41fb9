// Written by `npm run pin`.
export const pinnedHash = "";
