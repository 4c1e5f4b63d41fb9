// Written by `npm run pin`.
export const pinnedHash = "d3ff1d052ce2f093-e484e4a8";
