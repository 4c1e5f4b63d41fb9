// Written by `npm run pin`.
export const pinnedHash = "8f2eca3f86da00e7-66d460a2";
