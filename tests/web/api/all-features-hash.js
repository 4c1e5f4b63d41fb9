// Written by `npm run pin`.
export const pinnedHash = "83703c2818ebfc8b-79991d20";
