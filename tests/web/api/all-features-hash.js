// Written by `npm run pin`.
export const pinnedHash = "dbb98e32d2c60b00-5ae9c4ae";
