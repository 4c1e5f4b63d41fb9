// Written by `npm run pin`.
export const pinnedHash = "27c6dea71edb8cbf-d70d3c30";
