#pragma once

#include "solver/contacts/contact_row.hpp"

// What a row of contacts needs once a step.
namespace scree {

/// Fills the row from its manifolds, and applies the last step's impulses.
void prepareContacts(ContactRow& row, const Step& step);
/// Writes the impulses and separations back to the manifolds.
void storeContacts(ContactRow& row);
/// Makes each struck point part at its restitution times the speed of its impact. It leaves the row spent.
void bounceContacts(ContactRow& row, const Step& step);

}  // namespace scree
