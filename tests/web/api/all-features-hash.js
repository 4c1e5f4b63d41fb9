// Written by `npm run pin`.
export const pinnedHash = "ffc7496aa0ea746b-0ff22b8f";
