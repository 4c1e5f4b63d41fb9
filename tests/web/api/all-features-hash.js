// Written by `npm run pin`.
export const pinnedHash = "42a18c82ffe7bd43-c1ef13b6";
