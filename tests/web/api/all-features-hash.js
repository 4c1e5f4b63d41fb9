// Written by `npm run pin`.
export const pinnedHash = "9f158c6acf398f93-5de68fe2";
