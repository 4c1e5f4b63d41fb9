// Written by `npm run pin`.
export const pinnedHash = "1c39c2dfefe05475-4d97f6d1";
