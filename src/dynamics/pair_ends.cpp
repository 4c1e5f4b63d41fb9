#include "dynamics/pair_ends.hpp"

namespace scree {
namespace {

/// So many of a body's joints stay at the head of its list, where `joinedWithoutContact` finds them soonest.
constexpr uint32_t kLeadingJoints = 6;

uint32_t& nextOf(World& world, uint32_t end) { return world.pairs[end / 2].next[end & 1]; }
uint32_t& previousOf(World& world, uint32_t end) { return world.pairs[end / 2].previous[end & 1]; }

}  // namespace

void attach(World& world, uint32_t index) {
  Pair& pair = world.pairs[index];
  for (uint32_t side = 0; side < 2; ++side) {
    Body& body = world.bodies[pair.bodies[side]];
    const uint32_t end = 2 * index + side;
    uint32_t next = body.firstEnd, previous = kNone;
    for (uint32_t passed = 0; passed < kLeadingJoints && passed < body.jointCount && next != kNone &&
                              world.pairs[next / 2].kind == PairKind::Joint;
         ++passed) {
      previous = next;
      next = nextOf(world, next);
    }
    if (isCompound(body) && pair.shapes[side] != kNone) {
      uint32_t& first = world.shapes[pair.shapes[side]].firstEnd;
      if (first != kNone) {
        next = first;
        previous = previousOf(world, first);
      }
      first = end;
    }
    pair.next[side] = next;
    pair.previous[side] = previous;
    if (next != kNone) previousOf(world, next) = end;
    (previous != kNone ? nextOf(world, previous) : body.firstEnd) = end;
  }
}

void detach(World& world, uint32_t index) {
  const Pair& pair = world.pairs[index];
  for (uint32_t side = 0; side < 2; ++side) {
    Body& body = world.bodies[pair.bodies[side]];
    const uint32_t next = pair.next[side], previous = pair.previous[side], shape = pair.shapes[side];
    if (next != kNone) previousOf(world, next) = previous;
    (previous != kNone ? nextOf(world, previous) : body.firstEnd) = next;
    if (isCompound(body) && shape != kNone && world.shapes[shape].firstEnd == 2 * index + side)
      world.shapes[shape].firstEnd = nextEndOfShape(world, next, shape);
  }
}

uint32_t nextEndOfShape(const World& world, uint32_t end, uint32_t shape) {
  for (; end != kNone; end = world.pairs[end / 2].next[end & 1]) {
    const uint32_t own = world.pairs[end / 2].shapes[end & 1];
    if (own != kNone) return own == shape ? end : kNone;
  }
  return kNone;
}

void forEachPairOfShape(const World& world, uint32_t shape, const Callback<void(uint32_t, uint32_t)>& visit) {
  const Body& body = world.bodies[world.placements[shape].body];
  uint32_t end =
      isCompound(body) ? world.shapes[shape].firstEnd : nextEndOfShape(world, body.firstEnd, shape);
  while (end != kNone) {
    const Pair& pair = world.pairs[end / 2];
    const uint32_t next = nextEndOfShape(world, pair.next[end & 1], shape);
    visit(end / 2, pair.bodies[1 - (end & 1)]);
    end = next;
  }
}

}  // namespace scree
