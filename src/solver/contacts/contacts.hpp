#pragma once

#include "solver/contacts/contact_batch.hpp"

// What a batch of contacts needs once a step, whichever its kernel.
namespace scree {

/// Fills the batch from its manifolds, and warm starts it with the last step's impulses.
void prepareContacts(ContactBatch& batch, const World& world, const Step& step);
/// Writes the impulses and separations back to the manifolds.
void storeContacts(ContactBatch& batch);
/// Makes each struck point part at its restitution times the speed of its impact. It leaves the batch spent.
void bounceContacts(ContactBatch& batch, const Step& step);

}  // namespace scree
