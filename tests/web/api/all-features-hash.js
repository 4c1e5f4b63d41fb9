// Written by `npm run pin`.
export const pinnedHash = "d3bcf4d9992c1b9b-4fe0d525";
