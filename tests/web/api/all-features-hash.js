// Written by `npm run pin`.
export const pinnedHash = "e46c1c093b8de1a2-5554400c";
