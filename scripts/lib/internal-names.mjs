// The properties of web/api, web/bridge and web/runtime that only they know. A game's minifier shortens variables but must leave
// every property alone, so the build shortens these. Leaving a name out costs a few bytes and nothing else.
// tests/scripts/internal-names.test.js checks that none is public or is read by name.

const names = `
  abandon accepted addWorker advice at base boxedDt byId byType changed closeTransfer colliderCounts
  commit configure contactObject control copyTo core coreBytes defaults deliverPair
  dropEnter end ended endedCount events exchange extract f32 f64 fail failed filtering findBrokenJoints
  finish first firstAttachment firstShape gameStateList gameStates hasMovedJoints hasNewEnter heap i32 index
  inheritedBits insert isConvex isFlipped isNew isRepeat items keepForExits kind kinds lastRevision
  lastStepSerial layers link list listVersion listeners listening loading locate
  locateScript mask maxCount mayBeDynamic names next notifyAll notifyOfPair notifyOfStep noun number numbers
  object objects openTransfer owned places pool precedesEnter previous put putBlocks putCell putDirection
  putFloat putInteger putPoint putPose putQuantity putRay putRotation putUnit putUnitRay putVector radiusWords
  read readSpeed record records release remove request resetSettings resource result revision rule runtime scene
  scenes serial setter setting settings settle settledRevision setup shapeList shell shells shortfall siblings side sides
  slot snapshots spawned spotChecksLeft started stepAndDeliver stopped subscriptions tables takeOverDepartures
  threadLimitReason timeline top types u32 u8 unlink vector version view viewed views wanted warned words
  write
`;

export const internalNames = names.trim().split(/\s+/);
