// Plays a recording from recorder.js on the native core: `replay FILE THREADS`. It fails at the first call
// whose results differ from the wasm's, or after which an invariant is broken, and else prints the last state
// hash.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "calls.hpp"
#include "numbers.hpp"
#include "persist/validate.hpp"
#include "tasks/pool.hpp"

namespace {

using namespace scree;
using namespace scree::bindings;

using Arguments = std::array<int32_t, 6>;
constexpr uint32_t kExchangeWords = sizeof(Exchange) / 4;

/// The native object for each address in the wasm.
struct Handles {
  static inline std::map<int32_t, void*> objects;
  static inline int32_t recordedResult = 0;

  static int32_t toNumber(void* pointer) {
    objects[recordedResult] = pointer;
    return recordedResult;
  }
  static void* toPointer(int32_t number) { return objects[number]; }
};

template <auto function>
int32_t invoke(const Arguments& arguments) {
  using Adapter = WithNumbers<Handles, function>;
  return [&]<size_t... index>(std::index_sequence<index...>) {
    return Adapter::call(arguments[index]...);
  }(std::make_index_sequence<Adapter::kArity>());
}

struct Call {
  std::string_view name;
  int32_t (*run)(const Arguments&);
};

#define ENTRY(name) Call{#name, invoke<&bindings::name>},
constexpr std::array kCalls{SCREE_CALLS(ENTRY)};

[[noreturn]] void fail(uint64_t position, std::string_view call, const char* fault) {
  std::fprintf(stderr, "call %llu (%.*s): %s\n", static_cast<unsigned long long>(position),
               static_cast<int>(call.size()), call.data(), fault);
  std::_Exit(1);
}

/// FNV-1a over words, as in recorder.js.
uint32_t digest(uint32_t hash, const void* data, size_t words) {
  for (size_t index = 0; index < words; ++index) {
    uint32_t word = 0;
    std::memcpy(&word, static_cast<const char*>(data) + 4 * index, 4);
    hash = (hash ^ word) * 0x01000193u;
  }
  return hash;
}

/// Of all that a call gave TypeScript to read.
uint32_t digestOutputs(std::string_view name, const Arguments& arguments, uint32_t stageWords) {
  exchange.list = 0;
  uint32_t hash = digest(digest(0, &exchange, kExchangeWords), stage, stageWords);
  if (name == "listHits") hash = digest(hash, foundHits.data(), foundHits.size() * sizeof(Hit) / 4);
  if (name != "step") return hash;
  const Scene& scene = *static_cast<Scene*>(Handles::toPointer(arguments[0]));
  for (const Event& event : std::span(scene.world.events.data(), scene.world.eventCount)) {
    hash = digest(hash, &event, sizeof(Event) / 4);
    if (event.pointCount == 0) continue;
    hash =
        digest(hash, &scene.world.eventPoints[event.firstPoint], event.pointCount * sizeof(EventPoint) / 4);
  }
  return hash;
}

class Recording {
 public:
  explicit Recording(const char* path) : file(std::fopen(path, "rb")) {
    if (file == nullptr) fail(0, path, "cannot be read");
  }
  ~Recording() { std::fclose(file); }

  bool read(void* words, size_t count) { return count == 0 || std::fread(words, 4, count, file) == count; }
  uint32_t next() {
    uint32_t word = 0;
    if (!read(&word, 1)) fail(0, "the recording", "is cut short");
    return word;
  }

 private:
  std::FILE* file;
};

}  // namespace

int main(int argumentCount, char** values) {
  if (argumentCount != 3) fail(0, "usage", "replay FILE THREADS");
  const auto workers = static_cast<uint32_t>(std::strtoul(values[2], nullptr, 10)) - 1;
  for (uint32_t worker = 0; worker < workers; ++worker) startWorker();
  setActiveWorkers(workers);

  Recording recording(values[1]);
  uint64_t position = 0;
  for (uint32_t id = 0; recording.read(&id, 1); ++position) {
    const auto& [name, run] = kCalls[id];
    Arguments arguments;
    for (int32_t& argument : arguments) argument = static_cast<int32_t>(recording.next());
    for (uint32_t changes = recording.next(); changes > 0; --changes) {
      const uint32_t index = recording.next();
      recording.read(reinterpret_cast<char*>(&exchange) + 4 * index, 1);
    }
    const uint32_t stageWords = recording.next();
    recording.read(stage, stageWords);
    Handles::recordedResult = static_cast<int32_t>(recording.next());

    const int32_t result = run(arguments);
    if (name != "openStage" && result != Handles::recordedResult) fail(position, name, "its result differs");
    if (digestOutputs(name, arguments, stageWords) != recording.next())
      fail(position, name, "its outputs differ");
    if (name != "step" && name != "hashState") continue;
    World& world = static_cast<Scene*>(Handles::toPointer(arguments[0]))->world;
    const char* fault = validate(world);
    if (fault == nullptr) fault = validateDerived(world);
    if (fault != nullptr) fail(position, name, fault);
  }
  stopWorkers();
  if (allocatedBytes() != 0) fail(position, "the end", "memory is still allocated");
  std::printf("%08x%08x\n", exchange.hash[0], exchange.hash[1]);
}
