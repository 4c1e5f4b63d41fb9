#include "core/resource.hpp"

namespace scree {

ResourceStore resourceStore;

namespace {

/// An empty store holds no memory, so that destroying everything gives all of it back.
void dispose(Resource* resource) {
  resource->dispose(resource);
  if (resourceStore.slots.liveCount() > 0) return;
  resourceStore.~ResourceStore();
  new (&resourceStore) ResourceStore();
}

}  // namespace

uint32_t addResource(Resource* resource) {
  auto& [slots, items] = resourceStore;
  if (slots.liveCount() + 1 == kMaxResources || !slots.reserve(1, items)) {
    dispose(resource);
    return kNoResource;
  }
  const uint32_t slot = slots.take(items);
  items[slot] = resource;
  resource->references = 1;
  return slot + 1;
}

void retainResource(uint32_t index) {
  if (index != kNoResource) ++resourceStore.items[index - 1]->references;
}

void releaseResource(uint32_t index) {
  if (index == kNoResource) return;
  Resource* resource = resourceStore.items[index - 1];
  if (--resource->references > 0) return;
  resourceStore.items[index - 1] = nullptr;
  resourceStore.slots.give(index - 1);
  dispose(resource);
}

}  // namespace scree
