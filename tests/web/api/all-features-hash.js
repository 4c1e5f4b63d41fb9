// Written by `npm run pin`.
export const pinnedHash = "c448a3b807ba79af-459515e9";
