// The public names of severities. Scripts depend on them: never rename one.
#include "audit/finding.h"

static const char *const severity_ids[] = {
    [SEVERITY_NOTE] = "note", [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error"};

static size_t index_of(const char *id, const char *const *ids, size_t count) {
  size_t index = 0;
  while (index < count && !str_equal(ids[index], id))
    index++;
  return index;
}

const char *severity_id(Severity severity) {
  return severity_ids[severity];
}

bool severity_from_id(const char *id, Severity *severity) {
  const size_t index = index_of(id, severity_ids, COUNT_OF(severity_ids));
  *severity = (Severity)index;
  return index < COUNT_OF(severity_ids);
}

bool finding_is_loud(const Finding *finding) {
  return finding->severity != SEVERITY_NOTE && !finding->suppressed;
}

const Strings *finding_entries(const Finding *finding) {
  return finding->entries.count ? &finding->entries : &finding->names;
}
