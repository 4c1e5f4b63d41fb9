// The properties of web/api and web/bridge that only they know. A game's minifier shortens variables but must leave
// every property alone, so the build shortens these. Leaving a name out costs a few bytes and nothing else.
// tests/scripts/internal-names.test.js checks that none is public, is in the layout, or is read by name.

const names = `
  advice base boxedDt byId byType changed closeTransfer colliderCounts colliderObjects commit contactObject
  copyTo core coreBytes deliverPair dropEnter ended endedCount events exchange extract failed filtering
  findBrokenJoints firstAttachment firstShape gameStateList gameStates hasMovedJoints hasNewEnter heap index
  inheritedBits insert isConvex isFlipped isNew isRepeat items keepForExits kinds lastRevision lastStepSerial
  lastVersion link links listVersion listeners listening mapIds mayBeDynamic notifyAll notifyOfPair
  notifyOfStep noun numbers object objects openTransfer owned places precedesEnter previous putBlocks putCell
  putDirection putFloat putInteger putPoint putPose putQuantity putRotation putVector radiusWords record
  records release remove resource revision rule runtime scenes serial setter setting settledRevision shapeList
  shell shells siblings sides snapshots spotChecksLeft stepAndDeliver stopped subscriptions tables
  takeOverDepartures timeline unlink version viewed views warned write
`;

export const internalNames = names.trim().split(/\s+/);
