// Written by `npm run pin`.
export const pinnedHash = "85fa5d21ebd02974-72f425cf";
