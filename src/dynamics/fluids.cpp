#include "dynamics/fluids.hpp"

#include "dynamics/mass.hpp"
#include "dynamics/shapes.hpp"
#include "math/functions.hpp"
#include "shapes/submerged.hpp"
#include "tasks/pool.hpp"
#include "voxels/placement.hpp"

// Near a shape, a fluid is taken as level layers. So all that a shape is asked is its volume below a plane.
namespace scree {
namespace {

/// A floating body may sleep while what is left of its weight would move it less than this, in m/s².
constexpr float kRestingAcceleration = 0.02f;
/// A layer of cells is sampled at up to this many points each way, and a body in up to this many layers.
constexpr int kMaxSamples = 5, kMaxLayers = 256;

/// What a cubic metre of a layer holds. Summed over a volume, each is that much larger.
struct Content {
  /// The share of it that is fluid, and that share times the fluid's density and times its drag.
  Float4 amounts{};
  /// The last of those times its flow.
  Float4 flow{};

  [[nodiscard]] float share() const { return amounts[0]; }
  [[nodiscard]] float density() const { return amounts[1]; }
  [[nodiscard]] float drag() const { return amounts[2]; }
  SCREE_SHARED void add(const Content& other, float weight) {
    amounts += other.amounts * weight;
    flow += other.flow * weight;
  }
  bool operator==(const Content& other) const {
    return laneBits((amounts != other.amounts) | (flow != other.flow)) == 0;
  }
};

SCREE_SHARED Content contentOf(const Fluid& fluid) {
  return {Float4{1.0f, fluid.density, fluid.drag, 0.0f}, toFloat4(fluid.flow) * fluid.drag};
}

/// What a body displaces.
class Immersion {
 public:
  /// At the pose that the body has in `ahead` seconds.
  Immersion(const World& world, uint32_t body, float ahead) : world(world) {
    const BodyMotion& motion = world.motions[body];
    const Vec3 turn = motion.angularVelocity * (0.5f * ahead);
    center = worldCenter(world, body) + motion.linearVelocity * ahead;
    Transform pose{kZero, normalized(Quat(1.0f, turn.x, turn.y, turn.z) * world.poses[body].rotation)};
    pose.position = center - rotate(pose.rotation, world.masses[body].center);
    forEachPair(world, body, [&](uint32_t index, uint32_t /*other*/) {
      const Pair& pair = world.pairs[index];
      const int side = pair.bodies[0] == body ? 0 : 1;
      if (!isShapePair(pair.kind) || !holdsFluid(world, pair.shapes[1 - side])) return;
      shape = pair.shapes[side];
      const ShapeSettings& settings = world.shapes[shape].settings;
      if (settings.isTrigger != 0) return;
      shapePose = toWorld(pose, centerInBody(settings));
      immerse(pair.shapes[1 - side]);
    });
  }

  Content total;
  /// Of the displaced mass about the centre of mass, in kg m.
  Float4 moment{};

 private:
  void immerse(uint32_t holder) {
    const ShapeView own = viewOf(world, shape), fluid = viewOf(world, holder);
    const Transform local = toLocal(fluid.pose, shapePose);
    bounds = boundsOf(ShapeView{own.geometry, local, own.grid});
    // The layers lie across whichever of the fluid's axes is the most upright.
    const Vec3 upright = absOf(unrotate(fluid.pose.rotation, world.settings.gravity));
    const bool isPlane = !isBounded(fluid.geometry);
    axis = isPlane || upright.y == largest(upright) ? 1 : (upright.x > upright.z ? 0 : 2);
    normal = xyz::unrotate(toFloat4(local.rotation), xyz::alongAxis(axis, 1.0f));
    level = at(local.position, axis);
    if (fluid.grid != nullptr) return addLayers(*fluid.grid, fluid.geometry.cellSize);

    const Content content = contentOf(world.shapes[holder].settings.fluid);
    if (isPlane) return addLayer(-kHuge, 0.0f, content, 1.0f);
    // Sideways, a box counts for the share of the shape's bounds that it covers.
    const Float4 half = fluid.geometry.half.lanes(), low = bounds.min.lanes(), high = bounds.max.lanes();
    const Float4 shares =
        select(axisMask(1u << axis), splat(1.0f),
               maxOf(minOf(high, half) - maxOf(low, -half), Float4{}) / (high - low + 1e-20f));
    addLayer(-fluid.geometry.half[axis], fluid.geometry.half[axis], content,
             shares[0] * shares[1] * shares[2]);
  }

  /// Adds `weight` times the content for all of the shape between two heights in the fluid's frame.
  void addLayer(float bottom, float top, const Content& content, float weight) {
    if (weight == 0.0f || content.share() == 0.0f) return;
    const Geometry& geometry = world.placements[shape].geometry;
    const Volume volume =
        (volumeBelow(geometry, normal, top - level) - volumeBelow(geometry, normal, bottom - level)) * weight;
    total.add(content, volume[3]);
    moment += (xyz::rotate(toFloat4(shapePose.rotation), volume) +
               (shapePose.position - center).lanes() * volume[3]) *
              content.density();
  }

  /// Layers of cells that are alike and lie on each other are one.
  void addLayers(const Grid& grid, float cellSize) {
    const CellRange cells = clipped(cellsUnder(bounds, Cell4(0), cellSize), grid.bounds);
    if (cells.empty()) return;
    const int first = cells.min[axis], end = cells.max[axis], stride = 1 + (end - first) / kMaxLayers;
    Content below;
    float bottom = 0.0f, top = 0.0f;
    for (int layer = first; layer < end + stride; layer += stride) {
      float fill = 0.0f;
      const Content content = layer < end ? sampleLayer(grid, cellSize, layer, fill) : Content{};
      const float base = static_cast<float>(layer) * cellSize;
      if (content != below || top != base) {
        addLayer(bottom, top, below, 1.0f);
        bottom = base;
      }
      below = content;
      top = (static_cast<float>(layer + stride - 1) + fill) * cellSize;
    }
  }

  /// The mean over the cells under the shape that are not solid, since it cannot be in the others. `fill` is
  /// how high the fluid stands in its cells.
  Content sampleLayer(const Grid& grid, float cellSize, int layer, float& fill) const {
    const Float4 low = bounds.min.lanes() / cellSize, size = bounds.max.lanes() / cellSize - low;
    const auto count = static_cast<int>(minOf(2.0f + xyz::largest(size), kMaxSamples));
    Content mean;
    float open = 0.0f;
    for (int sample = 0; sample < count * count; ++sample) {
      const Cell4 place = select(axisMask(axis == 0 ? 2 : 1), Cell4(sample % count), Cell4(sample / count));
      const Cell4 cell = cellAt(low + size * (place.floats() + 0.5f) / static_cast<float>(count));
      const uint8_t block = getBlock(grid, select(axisMask(1u << axis), Cell4(layer), cell));
      if (grid.solid.has(block)) continue;
      open += 1.0f;
      const BlockType& type = typeOf(grid, block);
      if (!type.properties.fluid.isPresent()) continue;
      mean.add(contentOf(type.properties.fluid), 1.0f);
      fill = maxOf(fill, type.boxCount == 0 ? 1.0f : type.boxes[0].max[axis]);
    }
    open = maxOf(open, 1.0f);
    return {mean.amounts / open, mean.flow / open};
  }

  const World& world;
  Vec3 center = kZero;

  // Of the shape in hand: its pose in the world, and its bounds and that pose's height in the fluid's
  // frame.
  uint32_t shape = kNone;
  Transform shapePose;
  Aabb bounds;
  float level = 0.0f;
  /// The fluid's axis across its layers, and that along the shape's axes.
  int axis = 1;
  Float4 normal{};
};

void applyToBody(World& world, uint32_t body, float dt) {
  // The force holds for the whole step. Taken at its start, it would feed the bobbing; at its middle it
  // damps.
  const Immersion immersion(world, body, 0.5f * dt);
  const Content& displaced = immersion.total;
  if (!(displaced.share() > 0.0f && displaced.density() < kHuge)) return;
  float volume = 1e-30f;
  for (uint32_t shape = world.bodies[body].firstShape; shape != kNone; shape = world.placements[shape].next)
    volume += world.placements[shape].isTrigger
                  ? 0.0f
                  : volumeBelow(world.placements[shape].geometry, toFloat4(kUp), kHuge)[3];

  // The surface is a spring of ω² = ρ g A / m, where the area A is about the volume over the thickness.
  // Where ω dt would pass 1, as for a leaf, the net force is scaled down, which leaves the balance where it
  // is.
  const BodyMass& mass = world.masses[body];
  const Vec3 gravity = world.settings.gravity * mass.gravityScale;
  const float stiffness = displaced.density() / displaced.share() * length(gravity) * volume /
                          (world.bodies[body].thickness * mass.mass + 1e-30f);
  const float softening = 1.0f / maxOf(1.0f, stiffness * dt * dt);
  Vec3 force = gravity * (-displaced.density() * softening - mass.mass * (1.0f - softening));

  // A light body that floats has little under, but the waves that it makes take its energy just as fast. The
  // fluid that a leaf carries along outweighs it, and stops it.
  BodyMotion& motion = world.motions[body];
  if (displaced.drag() > 0.0f) {
    const float wetness = minOf(1.0f, maxOf(displaced.share() / volume, displaced.density() / mass.mass));
    const float kept = softening * decay(minOf(displaced.drag() / displaced.share() * wetness * dt, 30.0f));
    force += (toVec3(displaced.flow / displaced.drag()) - motion.linearVelocity) *
             (mass.mass * (1.0f - kept) / dt);
    motion.angularVelocity *= kept;
  }
  const Vec3 torque = cross(gravity, toVec3(immersion.moment)) * softening;
  // Sizes and densities at their limits can overflow.
  if (!(lengthSquared(force) + lengthSquared(torque) < kMaxMagnitude * kMaxMagnitude)) return;
  motion.force += force;
  motion.torque += torque;
  world.headers[body].flags |= kBodyForced;
}

}  // namespace

bool holdsFluid(const World& world, uint32_t shape) {
  const Placement& placement = world.placements[shape];
  if (const Grid* grid = gridOf(placement.geometry)) return hasFluids(*grid);
  return placement.isTrigger && mayHoldFluid(placement.geometry) &&
         world.shapes[shape].settings.fluid.isPresent();
}

void applyFluids(World& world, float dt) {
  if (world.hadFluid == 0) return;
  parallelFor(world.awake.size(), world.isBusy(), [&](uint32_t index) {
    if (isDynamic(world, world.awake[index])) applyToBody(world, world.awake[index], dt);
  });
}

bool isAfloat(const World& world, uint32_t body) {
  if (world.hadFluid == 0) return false;
  const BodyMass& mass = world.masses[body];
  const float lift = Immersion(world, body, 0.0f).total.density() / mass.mass;
  return lift > 0.0f &&
         absOf((lift - 1.0f) * mass.gravityScale) * length(world.settings.gravity) < kRestingAcceleration;
}

}  // namespace scree
