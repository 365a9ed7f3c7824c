/* One scatter over all groups would miss the cache at every entry, and need a counter for each
 * group in each thread. So the threads first deal the entries into a few buckets of neighbouring
 * groups, and then each sorts whole buckets within its cache. */
#include "backend/cpu/counting_sort.h"

#include "backend/cpu/cpu.h"
#include "backend/cpu/sort_pass.h"

#include <string.h>

enum { MOST_BUCKETS = 1024, BUCKET_ENTRIES = 16384, PAGE_BYTES = 4096 };

typedef struct {
    spfi_grouping g;
    int shift;
    int64_t buckets;
    int32_t *places;        /* [part][MOST_BUCKETS] */
    int32_t *starts;        /* of the buckets, and then the count */
    int32_t *keys;          /* in bucket order */
    int64_t *first_buckets; /* of each part */
    int64_t *spare_starts;  /* each part's room for its largest bucket */
    char *spare;
} job;

SPFI_INLINE spfi_digits buckets_of(const job *j)
{
    return (spfi_digits){j->g.keys, j->g.base, j->shift, .mask = -1, .count = j->buckets};
}

SPFI_INLINE spfi_indices places_of(const job *j, int part)
{
    return (spfi_indices){j->places + (int64_t)part * MOST_BUCKETS, false};
}

static void count_buckets(void *args, int part, int parts)
{
    const job j = *(const job *)args;
    spfi_count_digits(buckets_of(&j), spfi_cpu_split(j.g.count, part, parts),
                      spfi_cpu_split(j.g.count, part + 1, parts), places_of(&j, part));
}

/* A page lives near the thread that first writes to it. That should be the one whose share of the
 * entries it holds, and not whichever deals an entry there first. */
static void touch_pages(void *args, int part, int parts)
{
    const spfi_grouping *g = args;
    const int64_t end = spfi_cpu_split(g->count, part + 1, parts);
    for (int64_t i = spfi_cpu_split(g->count, part, parts); i < end;
         i += PAGE_BYTES / SPFI_LARGEST_ELEMENT) {
        g->sorted_indices[i] = 0;
        spfi_put_zero(g->sorted_payload, g->payload_size, i);
    }
}

static void place_buckets(const job *j, int parts)
{
    spfi_counts_to_places(buckets_of(j), parts, MOST_BUCKETS, places_of(j, 0));
    for (int64_t bucket = 0; bucket < j->buckets; bucket++)
        j->starts[bucket] = j->places[bucket];
    j->starts[j->buckets] = (int32_t)j->g.count;
}

SPFI_CALLBACK void deal_entry(const void *args, int64_t i, int32_t key, int64_t place)
{
    const job *j = args;
    const size_t size = j->g.payload_size;
    /* There are more streams here than the processor prefetches by itself. */
    const int64_t ahead = spfi_min(place + 16, j->g.count);
    __builtin_prefetch(j->keys + ahead, 1);
    __builtin_prefetch(j->g.sorted_indices + ahead, 1);
    __builtin_prefetch((char *)j->g.sorted_payload + ahead * (int64_t)size, 1);
    j->keys[place] = key;
    j->g.sorted_indices[place] = (int32_t)(spfi_index(j->g.indices, i) - j->g.base);
    if (j->g.payload != NULL)
        spfi_move(size, j->g.sorted_payload, place, j->g.payload, i);
    else
        spfi_put_element(j->g.sorted_payload, size, place, (uint64_t)i);
}

static void deal_entries(void *args, int part, int parts)
{
    const job j = *(const job *)args;
    spfi_scatter(buckets_of(&j), spfi_cpu_split(j.g.count, part, parts),
                 spfi_cpu_split(j.g.count, part + 1, parts), places_of(&j, part), deal_entry, &j);
}

/* Shares the buckets by entries plus groups, and returns the elements of spare room in all. */
static int64_t share_buckets(const job *j, int parts)
{
    int64_t bucket = 0;
    int64_t spare = 0;
    for (int part = 0; part < parts; part++) {
        const int64_t work = spfi_cpu_split(j->g.count + j->g.groups, part + 1, parts);
        int64_t largest = 0;
        j->first_buckets[part] = bucket;
        j->spare_starts[part] = spare;
        for (; bucket < j->buckets && j->starts[bucket] + (bucket << j->shift) < work; bucket++)
            largest = spfi_max(largest, j->starts[bucket + 1] - j->starts[bucket]);
        spare += largest;
    }
    j->first_buckets[parts] = j->buckets;
    return spare;
}

/* Moves element i of the range to places[i]. */
SPFI_INLINE void permute(void *array, size_t size, const int32_t *places, int64_t begin,
                         int64_t end, void *spare)
{
    memcpy(spare, (char *)array + begin * (int64_t)size, (size_t)(end - begin) * size);
    for (int64_t i = begin; i < end; i++)
        spfi_move(size, array, places[i], spare, i - begin);
}

/* The bucket's own offsets serve as its counters. */
static void sort_bucket(job j, int64_t bucket, void *spare)
{
    const spfi_indices offsets = j.g.offsets;
    const int64_t begin = j.starts[bucket];
    const int64_t end = j.starts[bucket + 1];
    const int64_t first = bucket << j.shift;
    const int64_t last = spfi_min((bucket + 1) << j.shift, j.g.groups);
    bool ordered = true;
    memset((char *)offsets.data + first * spfi_index_size(offsets), 0,
           (size_t)((last - first) * spfi_index_size(offsets)));
    for (int64_t i = begin, previous = 0; i < end; previous = j.keys[i++]) {
        ordered &= j.keys[i] >= previous;
        spfi_set_index(offsets, j.keys[i], spfi_index(offsets, j.keys[i]) + 1);
    }
    for (int64_t group = first, place = begin; group < last; group++) {
        const int64_t count = spfi_index(offsets, group);
        spfi_set_index(offsets, group, ordered ? place : place + count);
        place += count;
    }
    if (ordered)
        return;
    /* Going backwards from the groups' ends keeps the order, and leaves their starts. */
    for (int64_t i = end - 1; i >= begin; i--) {
        const int64_t place = spfi_index(offsets, j.keys[i]) - 1;
        spfi_set_index(offsets, j.keys[i], place);
        j.keys[i] = (int32_t)place;
    }
    permute(j.g.sorted_indices, sizeof(int32_t), j.keys, begin, end, spare);
    permute(j.g.sorted_payload, j.g.payload_size, j.keys, begin, end, spare);
}

static void sort_buckets(void *args, int part, int parts)
{
    const job *j = args;
    (void)parts;
    for (int64_t bucket = j->first_buckets[part]; bucket < j->first_buckets[part + 1]; bucket++)
        sort_bucket(*j, bucket, j->spare + j->spare_starts[part] * (int64_t)j->g.payload_size);
}

spf_status spfi_cpu_counting_sort(spf_context *ctx, const spfi_grouping *grouping)
{
    spfi_pool *pool = &ctx->temporaries;
    const int64_t work = grouping->count + grouping->groups;
    const int parts = spfi_cpu_parts(ctx, work);
    const int64_t wanted =
        spfi_min(spfi_max(work / BUCKET_ENTRIES, 4 * (int64_t)parts), MOST_BUCKETS);
    job j = {.g = *grouping};
    if (j.g.count == 0)
        return spfi_cpu_fill(ctx, j.g.offsets.data, 0,
                             (j.g.groups + 1) * spfi_index_size(j.g.offsets));
    j.shift = spfi_bit_length((uint64_t)((j.g.groups - 1) / wanted));
    j.buckets = ((j.g.groups - 1) >> j.shift) + 1;
    SPFI_TRY(spfi_alloc(pool, (int64_t)parts * MOST_BUCKETS, sizeof *j.places, &j.places));
    SPFI_TRY(spfi_alloc(pool, j.buckets + 1, sizeof *j.starts, &j.starts));
    SPFI_TRY(spfi_alloc(pool, parts + 1, sizeof *j.first_buckets, &j.first_buckets));
    SPFI_TRY(spfi_alloc(pool, parts, sizeof *j.spare_starts, &j.spare_starts));
    SPFI_TRY(spfi_alloc(pool, j.g.count, sizeof *j.keys, &j.keys));
    spfi_cpu_parallel(parts, count_buckets, &j);
    place_buckets(&j, parts);
    SPFI_TRY(spfi_alloc(pool, share_buckets(&j, parts), j.g.payload_size, &j.spare));
    spfi_cpu_parallel(parts, touch_pages, &j.g);
    spfi_cpu_parallel(parts, deal_entries, &j);
    spfi_cpu_parallel(parts, sort_buckets, &j);
    spfi_set_index(j.g.offsets, j.g.groups, j.g.count);
    spfi_free(pool, j.keys);
    spfi_free(pool, j.spare);
    return SPF_OK;
}
