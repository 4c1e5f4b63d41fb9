// Written by `npm run pin`.
export const pinnedHash = "10c629a306db726a-3dd43ae0";
