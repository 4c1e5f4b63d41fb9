// Written by `npm run pin`.
export const pinnedHash = "734969f760c1160d-4d97f6d1";
