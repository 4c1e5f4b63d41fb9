// Written by `npm run pin`.
export const pinnedHash = "7da84bfabfc327f2-72f425cf";
