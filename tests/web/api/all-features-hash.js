// Written by `npm run pin`.
export const pinnedHash = "0cc3a09d2577931e-72f425cf";
