#pragma once

#include "scene/scene.hpp"

// Arrays grow as a scene does. Once it has shrunk to a quarter, or has run out of memory, they are cut back.
// A slot cannot move, so those below the highest one in use stay.
namespace scree {

/// Before a step. It costs nothing unless there is much to give back, and needs no memory.
void releaseSpareMemory(Scene& scene);

/// Calls `removeBody` or `removeShape`. It looks for spare memory only when their number falls below a power
/// of two, so that removing all of them takes linear time.
void removeAndRelease(Scene& scene, void (*remove)(World&, uint32_t), uint32_t index);

}  // namespace scree
