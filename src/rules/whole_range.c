// Finds where a --whole-archive ends, and sorts the inputs on the way.
#include "rules/whole_range.h"

#include "audit/survey.h"

// A --no-whole-archive inside a later --push-state is undone by its --pop-state.
static const GnuFlag *find_close(const GnuOptions *gnu, size_t index) {
  size_t depth = 0;
  for (size_t i = index + 1; i < gnu->flags.count; i++) {
    const GnuFlag *flag = &gnu->flags.items[i];
    if (depth == 0 && (flag->kind == GNU_NO_WHOLE_ARCHIVE || flag->kind == GNU_POP_STATE))
      return flag;
    depth += flag->kind == GNU_PUSH_STATE ? 1 : 0;
    depth -= flag->kind == GNU_POP_STATE ? 1 : 0;
  }
  return NULL;
}

static void count_input(WholeRange *range, const Input *input, const File *file) {
  if (file->kind == FILE_ARCHIVE && input->whole_archive) {
    if (!range->close && file_is_toolchain(input->path, input))
      range->leaked = input;
    else
      range->archives++;
  } else if (file->kind == FILE_UNREADABLE) {
    range->unknown++;
  } else if (file->kind == FILE_ARCHIVE || input->origin == ORIGIN_DRIVER) {
    return;
  } else if (file->object->kind != OBJECT_RELOCATABLE) {
    range->first_library = range->first_library ? range->first_library : input;
  } else if (input->lazy_range) {
    range->first_lazy_object = range->first_lazy_object ? range->first_lazy_object : input;
  } else {
    range->objects++;
  }
}

// A library that was not found is no Input.
static size_t count_unfound(const Command *command, const WholeRange *range) {
  const size_t end = range->close ? range->close->words.first : command->words.count;
  size_t count = 0;
  for (size_t i = range->open->words.first + 1; command->problems.list.count && i < end; i++) {
    const Word *word = &command->words.items[i];
    count += word->origin == ORIGIN_USER && (word->text[0] != '-' || word->text[1] == 'l');
  }
  return count;
}

WholeRange whole_range_at(const Link *link, size_t index) {
  const Command *command = link->command;
  const GnuFlag *open = &command->gnu->flags.items[index];
  WholeRange range = {.open = open, .close = find_close(command->gnu, index)};
  if (range.close == open + 1 && range.close->kind == GNU_POP_STATE && index > 0 &&
      open[-1].kind == GNU_PUSH_STATE)
    range.push = open - 1;
  const size_t end = range.close ? range.close->next_input : command->inputs.count;
  for (size_t i = open->next_input; i < end && !range.leaked; i++)
    count_input(&range, &command->inputs.items[i],
                loader_open(link->loader, command->inputs.items[i].path));
  range.unknown += count_unfound(command, &range);
  return range;
}

const Unit *missed_member(Link *link) {
  VEC_EACH (fault, link_faults(link)) {
    const Name name = names_find(loader_names(link->loader), fault->subject);
    const Unit *unit =
        fault->kind == FAULT_UNDEFINED && name ? link_dropped_definer(link, name).unit : NULL;
    if (unit && unit->member && unit->input->origin == ORIGIN_USER)
      return unit;
  }
  return NULL;
}
