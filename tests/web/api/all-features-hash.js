// Written by `npm run pin`.
export const pinnedHash = "8d30d13ddebcf0a0-3e6f2179";
