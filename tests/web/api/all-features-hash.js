// Written by `npm run pin`.
export const pinnedHash = "8002a6f76a740fa7-ad2013f2";
