#include "project/clip_cache.h"

#include "base/thread.h"

#include <stdlib.h>
#include <unistd.h>

enum { MAX_HELPERS = 7, BYTES_WORTH_A_THREAD = 256 << 10 };

typedef struct cached_clip {
    audio_file audio; ///< First, so that an answer leads back here.
    clip_loan loan;
    ear_id stamp;
    bool wanted;
} cached_clip;

typedef struct decode_job {
    const clip_request *request;
    audio_file *audio;
} decode_job;

typedef struct job_queue {
    decode_job *jobs;
    uint32_t count;
    uint64_t total_bytes;
    atomic_uint next;
    _Atomic uint64_t done_bytes;
} job_queue;

static bool run_next_job(job_queue *queue) {
    uint32_t index = atomic_fetch_add(&queue->next, 1);
    if (index >= queue->count)
        return false;
    const decode_job *job = &queue->jobs[index];
    ear_audio_file_read(job->audio, job->request->path, job->request->streamed);
    atomic_fetch_add(&queue->done_bytes, job->request->size);
    return true;
}

static void help(void *queue) {
    while (run_next_job(queue)) {
    }
}

static void run_jobs(job_queue *queue, void (*progress)(void *user, double fraction), void *user) {
    thread helpers[MAX_HELPERS];
    long core_count = sysconf(_SC_NPROCESSORS_ONLN);
    uint32_t started = 0;
    while (started < MAX_HELPERS && started + 1 < core_count && started + 1 < queue->count &&
           started < queue->total_bytes / BYTES_WORTH_A_THREAD && ear_thread_start(&helpers[started], help, queue))
        started++;
    while (run_next_job(queue))
        progress(user, (double)atomic_load(&queue->done_bytes) / (double)(queue->total_bytes + 1));
    while (started)
        ear_thread_join(&helpers[--started]);
}

void ear_clip_cache_fill(clip_cache *self, reader *memory, clip_request *requests, uint32_t count,
                         void (*progress)(void *user, double fraction), void *user) {
    cached_clip **grown =
        (cached_clip **)realloc((void *)self->clips, (self->count + (size_t)count + 1) * sizeof(void *));
    if (!grown)
        ear_reader_out_of_memory(memory);
    self->clips = grown;
    id_map indices = {0};
    for (uint32_t i = 0; i < self->count; i++) {
        // A fault may pass without the file changing, and an abandoned fill leaves files unread.
        self->clips[i]->wanted = false;
        if (self->clips[i]->audio.samples)
            *ear_id_map_slot(memory, &indices, self->clips[i]->stamp) = i;
    }
    job_queue queue = {.jobs = ear_reader_allocate(memory, count, sizeof(decode_job))};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *index = ear_id_map_slot(memory, &indices, requests[i].stamp);
        if (*index == ID_MAP_NONE) {
            cached_clip *added = calloc(1, sizeof *added);
            if (!added)
                ear_reader_out_of_memory(memory);
            added->stamp = requests[i].stamp;
            self->clips[ *index = self->count++] = added;
            queue.jobs[queue.count++] = (decode_job){&requests[i], &added->audio};
            queue.total_bytes += requests[i].size;
        }
        self->clips[*index]->wanted = true;
        requests[i].audio = &self->clips[*index]->audio;
    }
    run_jobs(&queue, progress, user);
}

clip_loan ear_clip_cache_loan(const clip_cache *self, const audio_file *audio, bool streamed) {
    clip_loan loan = ((const cached_clip *)audio)->loan;
    return loan.bank && (bool)ear_bank_tables(self->lender)->clips[loan.index].stream == streamed ? loan
                                                                                                  : (clip_loan){0};
}

void ear_clip_cache_lend(clip_cache *self, ear_bank *bank, const audio_file *(*audio_of)(void *user, uint32_t clip),
                         void *user) {
    for (uint32_t i = 0; i < self->count; i++)
        self->clips[i]->loan = (clip_loan){0};
    for (uint32_t i = 0; i < ear_bank_tables(bank)->clips_count; i++)
        ((cached_clip *)audio_of(user, i))->loan = (clip_loan){bank, i};
    ear_bank_retain(bank);
    ear_bank_close(self->lender);
    self->lender = bank;
}

static void drop_clips(clip_cache *self, bool keep_wanted) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        if (keep_wanted && self->clips[i]->wanted) {
            self->clips[kept++] = self->clips[i];
        } else {
            ear_audio_file_free(&self->clips[i]->audio);
            free(self->clips[i]);
        }
    }
    self->count = kept;
}

void ear_clip_cache_trim(clip_cache *self) {
    drop_clips(self, true);
}

void ear_clip_cache_clear(clip_cache *self) {
    drop_clips(self, false);
    free((void *)self->clips);
    ear_bank_close(self->lender);
    *self = (clip_cache){0};
}
