// Written by `npm run pin`.
export const pinnedHash = "3ad2968d0895098d-65533a32";
