// Written by `npm run pin`.
export const pinnedHash = "99d778665d8d22c8-0a3a638e";
