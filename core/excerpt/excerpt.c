#include "excerpt/excerpt.h"

#include "text/bytes.h"

enum {
  LONG_LINE = 2000,
  CLIPPED_WEIGHT = 200, /* no more than a long line takes when it is clipped hardest */
  FOLD_SAVING = 64,     /* a fold must save more bytes than its mark takes */
  LARGE_BUDGET = 100000,
  ENTRIES_IN_BUDGET = 2000, /* under a large budget short lines share an entry, so that there are no more than this */
};

size_t excerpt_count(const excerpt *lines) {
  return lines->entries.size / sizeof(excerpt_entry);
}

excerpt_entry *excerpt_entry_at(const excerpt *lines, size_t index) {
  return (excerpt_entry *)lines->entries.bytes + index;
}

uint32_t excerpt_alike(excerpt *lines, uint32_t shape) {
  const shape_count *alike = shape != 0 ? shape_table_find(&lines->shapes, shape) : NULL;
  return alike ? alike->count : 0;
}

static excerpt_entry *last_entry(const excerpt *lines) {
  return excerpt_count(lines) > 0 ? excerpt_entry_at(lines, excerpt_count(lines) - 1) : NULL;
}

static void clear_line(excerpt_line *line) {
  line->entry = (excerpt_entry){0};
  line->text.size = 0;
}

static bool may_be_joined(const excerpt_entry *entry) {
  return entry->times == 1 && entry->class == LINE_PLAIN && !entry->after_gap && !entry->binary;
}

/* Adds a short line to the entry before it, if that has room. */
static bool join(excerpt *lines, const excerpt_entry *entry, const buffer *text) {
  excerpt_entry *last = last_entry(lines);
  if (lines->budget < LARGE_BUDGET || !last || !may_be_joined(last) || !may_be_joined(entry) ||
      last->shape != entry->shape || last->size + 1 + entry->size > lines->budget / ENTRIES_IN_BUDGET) {
    return false;
  }
  buffer_add(&lines->text, "\n", 1);
  buffer_add(&lines->text, text->size > 0 ? text->bytes : "", text->size);
  last->stored = (uint32_t)(lines->text.size - last->at);
  last->size += 1 + entry->size;
  last->lines++;
  last->last = entry->last;
  last->ended = entry->ended;
  return true;
}

static void append(excerpt *lines, excerpt_entry entry, const buffer *text) {
  lines->weight += entry.size > LONG_LINE ? CLIPPED_WEIGHT : entry.size + 1;
  if (join(lines, &entry, text)) {
    return;
  }
  const excerpt_entry *last = last_entry(lines);
  entry.passes = (last ? last->passes : 0) + (entry.class == LINE_PASS ? entry.times : 0);
  entry.failures = (last ? last->failures : 0) + (entry.class == LINE_FAILURE ? entry.times : 0);
  entry.at = (uint32_t)lines->text.size;
  entry.stored = (uint32_t)text->size;
  buffer_add(&lines->text, text->size > 0 ? text->bytes : "", text->size);
  buffer_add(&lines->entries, (const char *)&entry, sizeof entry);
}

static void classify(excerpt *lines, excerpt_entry *entry, const buffer *text) {
  entry->class = (uint8_t)words_classify(lines->words, text->bytes, text->size);
  entry->shape = shape_of(text->bytes, text->size, entry->class);
  shape_count *alike = shape_table_find(&lines->shapes, entry->shape);
  if (alike) {
    alike->count += entry->times;
  }
}

static void end_run(excerpt *lines) {
  excerpt_entry entry = lines->run.entry;
  if (entry.times == 0) {
    return;
  }
  if (lines->words && !entry.headless) {
    classify(lines, &entry, &lines->run.text);
  }
  if (entry.times > 2 && (entry.times - 1) * (entry.size + 1) > FOLD_SAVING) {
    append(lines, entry, &lines->run.text);
  } else {
    uint32_t times = entry.times;
    for (entry.times = 1; times > 0; times--) {
      entry.last = entry.first;
      append(lines, entry, &lines->run.text);
      entry.first += entry.first < lines->run.entry.last; /* cursor movement makes several lines of one */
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

/* Twice the budget, so that a reader who is shown one page of a line can be told where the next one ends. */
static uint64_t kept_front(const excerpt *lines) {
  return 2 * lines->budget + EXCERPT_LINE_END;
}

bool excerpt_is_clipping(const excerpt *lines) {
  return lines->open.entry.size > kept_front(lines) + EXCERPT_LINE_END;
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
  if (kept->size > kept_front(lines) + EXCERPT_LINE_END) {
    memmove(kept->bytes + kept_front(lines), kept->bytes + kept->size - EXCERPT_LINE_END, EXCERPT_LINE_END);
    kept->size = kept_front(lines) + EXCERPT_LINE_END;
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
  run->times += (uint32_t)times;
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
  if (lines->open.entry.size <= LONG_LINE) {
    clear_line(&lines->open); /* the start of a long line is worth having; that of a short one would only mislead */
  }
  end_held_lines(lines);
  lines->open.entry.after_gap = lines->open.entry.headless = true;
}

void excerpt_add_binary(excerpt *lines, uint64_t size, uint64_t first, uint64_t last) {
  bool after_gap = lines->open.entry.after_gap && lines->open.entry.size == 0;
  end_held_lines(lines);
  excerpt_entry entry = {.first = first, .last = last, .times = 1, .size = size, .binary = true};
  entry.after_gap = after_gap;
  append(lines, entry, &(buffer){0});
  lines->has_binary = true;
}

/* Makes one entry of the binary data, and of the strings that a program or an archive has inside it. */
static void merge_binary(excerpt *lines) {
  size_t count = excerpt_count(lines);
  size_t first = count;
  size_t last = 0;
  uint64_t data = 0;
  uint64_t between = 0;
  uint64_t since = 0;
  for (size_t index = 0; index < count; index++) {
    const excerpt_entry *entry = excerpt_entry_at(lines, index);
    if (entry->binary) {
      between += first < count ? since : 0;
      since = 0;
      first = least(first, index);
      last = index;
      data += entry->size;
    } else {
      since += entry->size * entry->times;
    }
  }
  if (first < last && (data >= between || (first == 0 && last == count - 1))) {
    excerpt_entry *merged = excerpt_entry_at(lines, first);
    const excerpt_entry *final = excerpt_entry_at(lines, last);
    merged->last = final->last;
    memmove(merged + 1, final + 1, (count - last - 1) * sizeof *merged);
    lines->entries.size -= (last - first) * sizeof *merged;
  }
}

bool excerpt_end(excerpt *lines) {
  end_held_lines(lines);
  if (lines->has_binary) {
    merge_binary(lines);
  }
  return !(lines->open.text.failed || lines->run.text.failed || lines->entries.failed || lines->text.failed);
}

void excerpt_free(excerpt *lines) {
  buffer_free(&lines->entries);
  buffer_free(&lines->text);
  buffer_free(&lines->open.text);
  buffer_free(&lines->run.text);
  shape_table_free(&lines->shapes);
}
