#include "excerpt/excerpt.h"

#include <string.h>

enum {
  LINE_END = EXCERPT_LONG_LINE / 2,
  CLIPPED_WEIGHT = 200, /* no more than a long line takes when it is clipped hardest */
  FOLD_SAVING = 64,     /* a fold must save more bytes than its mark takes */
  ENTRIES_IN_BUDGET =
      1000, /* short lines share an entry, so that a large budget has no more entries than a small one */
  MOST_ALIKE = 5,
  MOST_EXPLANATIONS = 3,
  PLACE_REACH = 4, /* lines from a place to its error */
};

static const unsigned MOST_ALARMS_PAST_HEAD[] = {[ALARM_WEAK] = 4, [ALARM_STRONG] = 12};

size_t excerpt_count(const excerpt_page *page) {
  return page->entries.size / sizeof(excerpt_entry);
}

excerpt_entry *excerpt_entry_at(const excerpt_page *page, size_t index) {
  return (excerpt_entry *)page->entries.bytes + index;
}

static excerpt_entry *last_entry(const excerpt_page *page) {
  return excerpt_count(page) > 0 ? excerpt_entry_at(page, excerpt_count(page) - 1) : NULL;
}

static void clear_page(excerpt_page *page) {
  page->entries.size = page->text.size = 0;
  page->weight = page->lines = 0;
}

static void clear_line(excerpt_line *line) {
  line->entry = (excerpt_entry){0};
  line->text.size = 0;
}

static void append(excerpt_page *page, excerpt_entry entry, const buffer *text, bool clipped) {
  entry.at = page->text.size;
  if (clipped && text->size > EXCERPT_LONG_LINE) {
    buffer_add(&page->text, text->bytes, LINE_END);
    buffer_add(&page->text, text->bytes + text->size - LINE_END, LINE_END);
  } else if (text->size > 0) {
    buffer_add(&page->text, text->bytes, text->size);
  }
  entry.stored = page->text.size - entry.at;
  buffer_add(&page->entries, (const char *)&entry, sizeof entry);
}

static bool is_ordinary(const excerpt_entry *entry) {
  return entry->times == 1 && entry->size <= EXCERPT_LONG_LINE && !entry->headless && !entry->binary;
}

/* Adds a short line to the entry before it, if that has room. */
static bool join(const excerpt *lines, excerpt_page *page, const excerpt_entry *entry, const buffer *text) {
  excerpt_entry *last = last_entry(page);
  if (!last || !is_ordinary(last) || !is_ordinary(entry)) {
    return false;
  }
  uint64_t size = last->size + 1 + entry->size;
  if (size > lines->most_bytes / ENTRIES_IN_BUDGET || size > EXCERPT_LONG_LINE) {
    return false;
  }
  buffer_add(&page->text, "\n", 1);
  buffer_add(&page->text, text->size > 0 ? text->bytes : "", text->size);
  last->stored = page->text.size - last->at;
  last->size = size;
  last->lines++;
  last->last = entry->last;
  last->ended = entry->ended;
  return true;
}

static bool is_full(const excerpt *lines, const excerpt_page *page) {
  return page->weight > lines->most_bytes || page->lines > lines->most_lines;
}

static void put_on_page(excerpt *lines, const excerpt_entry *entry, const buffer *text) {
  if (is_full(lines, &lines->newer)) {
    lines->broken = lines->broken || lines->older.lines > 0;
    excerpt_page spare = lines->older;
    lines->older = lines->newer;
    lines->newer = spare;
    clear_page(&lines->newer);
  }
  excerpt_page *page = lines->head_closed ? &lines->newer : &lines->head;
  if (!join(lines, page, entry, text)) {
    /* A long line is kept whole for as long as folding alone might make everything fit. */
    append(page, *entry, text, lines->head_closed || page->text.size + text->size > lines->most_bytes);
  }
  page->weight += entry->size > EXCERPT_LONG_LINE ? CLIPPED_WEIGHT : entry->size + 1;
  page->lines++;
  lines->head_closed = lines->head_closed || is_full(lines, page);
}

/* Hundreds of errors that differ only in their numbers must not hide one of another kind. */
static bool is_known_alarm(const excerpt_page *alarms, const buffer *text) {
  uint32_t kind = alarm_kind(text->bytes, text->size);
  unsigned alike = 0;
  for (size_t index = 0; index < excerpt_count(alarms) && alike < MOST_ALIKE; index++) {
    const excerpt_entry *known = excerpt_entry_at(alarms, index);
    if (known->kind == kind) {
      bool same = known->stored == text->size && memcmp(alarms->text.bytes + known->at, text->bytes, text->size) == 0;
      alike += same ? MOST_ALIKE : 1;
    }
  }
  return alike >= MOST_ALIKE;
}

static void note_alarm(excerpt *lines, const excerpt_line *line, alarm_level level) {
  excerpt_entry entry = line->entry;
  entry.alarm = level;
  entry.kind = level == ALARM_NONE ? 0 : alarm_kind(line->text.bytes, line->text.size);
  entry.last = entry.first;
  entry.times = 1;
  append(&lines->alarms, entry, &line->text, true);
}

static bool explains_last_alarm(const excerpt *lines, const buffer *text) {
  const excerpt_entry *last = lines->explanations_left > 0 ? last_entry(&lines->alarms) : NULL;
  return last && lines->alarms.text.bytes &&
         alarm_continues(lines->alarms.text.bytes + last->at, last->stored, text->bytes, text->size);
}

/* The reader may be shown only a little of the head, so its alarms are noted too, and do not count. */
static void look_for_alarm(excerpt *lines, const excerpt_line *line) {
  const buffer *text = &line->text;
  alarm_level level = ALARM_NONE;
  if (excerpt_wants_alarms(lines) && !line->entry.headless && text->size > 0) {
    level = alarm_of_line(text->bytes, text->size < EXCERPT_LONG_LINE ? text->size : LINE_END);
  }
  bool explains = explains_last_alarm(lines, text);
  bool wanted = level == ALARM_STRONG || (level == ALARM_WEAK && !explains);
  if (wanted && lines->alarms_past_head[level] < MOST_ALARMS_PAST_HEAD[level] &&
      !is_known_alarm(&lines->alarms, text)) {
    if (lines->place.entry.times > 0 && line->entry.first - lines->place.entry.first <= PLACE_REACH) {
      note_alarm(lines, &lines->place, ALARM_NONE);
    }
    clear_line(&lines->place);
    note_alarm(lines, line, level);
    lines->alarms_past_head[level] += lines->head_closed;
    lines->explanations_left = level == ALARM_STRONG ? MOST_EXPLANATIONS : 0;
  } else if (explains) {
    note_alarm(lines, line, ALARM_NONE);
    lines->explanations_left--;
  } else {
    lines->explanations_left = 0;
    if (alarm_foretold(text->bytes, text->size)) {
      clear_line(&lines->place);
      lines->place.entry = line->entry;
      buffer_add(&lines->place.text, text->bytes, text->size);
    }
  }
}

static void end_run(excerpt *lines) {
  excerpt_entry entry = lines->run.entry;
  if (entry.times == 0) {
    return;
  }
  look_for_alarm(lines, &lines->run);
  if (entry.times > 2 && (entry.times - 1) * (entry.size + 1) > FOLD_SAVING) {
    put_on_page(lines, &entry, &lines->run.text);
  } else {
    uint64_t times = entry.times;
    for (entry.times = 1; times > 0; times--, entry.first++) {
      entry.last = entry.first;
      put_on_page(lines, &entry, &lines->run.text);
    }
  }
  clear_line(&lines->run);
}

static bool is_whole(const excerpt_line *line) {
  return line->entry.ended && !line->entry.headless && line->entry.size == line->text.size;
}

static void end_line(excerpt *lines) {
  excerpt_line *open = &lines->open;
  excerpt_line *run = &lines->run;
  lines->lines++;
  if (is_whole(open) && is_whole(run) && open->text.size == run->text.size &&
      (open->text.size == 0 || memcmp(open->text.bytes, run->text.bytes, open->text.size) == 0)) {
    run->entry.times++;
    run->entry.last = open->entry.last;
  } else {
    end_run(lines);
    buffer spare = run->text;
    *run = *open;
    open->text = spare;
  }
  clear_line(open);
}

void excerpt_add(excerpt *lines, const char *text, size_t size, uint64_t number, bool ended) {
  excerpt_entry *entry = &lines->open.entry;
  buffer *kept = &lines->open.text;
  entry->first = entry->last = number;
  entry->lines = entry->times = 1;
  entry->size += size;
  entry->ended = ended;
  lines->size += size + ended;
  if (size > 0) {
    buffer_add(kept, text, size);
  }
  if (kept->size > EXCERPT_LONG_LINE && entry->size > lines->most_bytes) {
    memmove(kept->bytes + LINE_END, kept->bytes + kept->size - LINE_END, LINE_END);
    kept->size = EXCERPT_LONG_LINE;
  }
  if (ended) {
    end_line(lines);
  }
}

bool excerpt_repeat(excerpt *lines, uint64_t times) {
  excerpt_entry *run = &lines->run.entry;
  if (!is_whole(&lines->run)) {
    return false;
  }
  run->times += times;
  run->last += times;
  lines->size += times * (run->size + 1);
  lines->lines += times;
  return true;
}

void excerpt_skip_bytes(excerpt *lines, uint64_t size) {
  lines->open.entry.size += size;
  lines->size += size;
}

static void end_held_lines(excerpt *lines) {
  if (lines->open.entry.size > 0) {
    end_line(lines);
  }
  clear_line(&lines->open);
  end_run(lines);
}

void excerpt_skip_lines(excerpt *lines) {
  if (lines->open.entry.size <= EXCERPT_LONG_LINE) {
    clear_line(&lines->open); /* the start of a long line is worth having; that of a short one would only mislead */
  }
  end_held_lines(lines);
  clear_page(&lines->older);
  clear_page(&lines->newer);
  lines->head_closed = lines->broken = lines->open.entry.headless = true;
  lines->explanations_left = 0;
}

void excerpt_add_binary(excerpt *lines, uint64_t size, uint64_t first, uint64_t last) {
  end_held_lines(lines);
  excerpt_entry entry = {.first = first, .last = last, .times = 1, .size = size, .binary = true};
  put_on_page(lines, &entry, &(buffer){0});
}

bool excerpt_end(excerpt *lines) {
  end_held_lines(lines);
  bool failed = lines->open.text.failed || lines->run.text.failed;
  const excerpt_page *pages[] = {&lines->head, &lines->older, &lines->newer, &lines->alarms, NULL};
  for (const excerpt_page **page = pages; *page; page++) {
    failed = failed || (*page)->entries.failed || (*page)->text.failed;
  }
  return !failed;
}

bool excerpt_fits(const excerpt *lines) {
  return lines->size <= lines->most_bytes && lines->lines <= lines->most_lines;
}

bool excerpt_wants_alarms(const excerpt *lines) {
  return lines->alarms_past_head[ALARM_STRONG] < MOST_ALARMS_PAST_HEAD[ALARM_STRONG];
}

void excerpt_free(excerpt *lines) {
  excerpt_page *pages[] = {&lines->head, &lines->older, &lines->newer, &lines->alarms, NULL};
  for (excerpt_page **page = pages; *page; page++) {
    buffer_free(&(*page)->entries);
    buffer_free(&(*page)->text);
  }
  buffer_free(&lines->open.text);
  buffer_free(&lines->run.text);
  buffer_free(&lines->place.text);
}
