// Written by `npm run pin`.
export const pinnedHash = "3a21c1ab91b79781-36fda490";
