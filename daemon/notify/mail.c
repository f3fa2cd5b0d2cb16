/*
 * Delivery by SMTP. libcurl blocks while it waits for a server to accept a mail, even under its
 * multi interface, so each mail has a thread. The pool's few are for the log and the store.
 */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "daemon/notify/delivery.h"
#include "daemon/notify/letter.h"
#include "net/http/curl.h"
#include "net/http/trust.h"

#define SET(mail, option, value) ph_curl.easy_setopt((mail)->easy, CURLOPT_##option, value)

struct mail {
    struct ph_delivery *delivery;
    pthread_t thread;
    struct ph_wake ended;
    atomic_bool cancelled;

    /* The thread's, while it runs. */
    CURL *easy;
    struct curl_slist *recipients;
    struct ph_buffer letter;
    CURLcode result;
    char error[CURL_ERROR_SIZE];
    char refusal[512]; /* the server's last */
};

/* ---- The thread ---- */

static size_t on_read(char *into, size_t size, size_t count, void *data)
{
    struct mail *mail = data;
    size = MIN(size * count, mail->letter.size);
    memcpy(into, mail->letter.bytes, size);
    ph_buffer_drop(&mail->letter, size);
    return size;
}

static size_t on_reply(char *line, size_t size, size_t count, void *data)
{
    struct mail *mail = data;
    size *= count;
    if (size && (*line == '4' || *line == '5')) {
        snprintf(mail->refusal, sizeof(mail->refusal), "%.*s", (int)size, line);
        mail->refusal[strcspn(mail->refusal, "\r\n")] = '\0';
    }
    return size;
}

static int on_progress(void *data, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
                       curl_off_t sent)
{
    (void)to_get, (void)got, (void)to_send, (void)sent;
    return ((struct mail *)data)->cancelled;
}

static void *send_mail(void *data)
{
    struct mail *mail = data;
    const curl_version_info_data *built = ph_curl.version_info(CURLVERSION_NOW);
    struct ph_http_trust trust = {0};
    int error = ph_http_trust_gather(&trust, built->cainfo, built->capath);
    if (error) {
        mail->result = CURLE_SSL_CACERT_BADFILE;
    } else {
        ph_http_trust_settle(&trust);
        SET(mail, CAINFO, trust.path);
        SET(mail, CAPATH, NULL);
        mail->result = ph_curl.easy_perform(mail->easy);
        close(trust.fd);
    }
    ph_curl.easy_cleanup(mail->easy);
    ph_wake_send(&mail->ended);
    return NULL;
}

/* ---- The loop's side ---- */

static void free_mail(struct mail *mail)
{
    ph_wake_stop(mail->delivery->loop, &mail->ended);
    ph_curl.slist_free_all(mail->recipients);
    ph_buffer_free(&mail->letter);
    free(mail);
}

static void report(struct ph_delivery *delivery, bool ok, const char *reason)
{
    delivery->on_end(delivery, &(struct ph_delivery_result){.ok = ok, .reason = reason});
}

static void on_ended(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct mail *mail = data;
    struct ph_delivery *delivery = mail->delivery;
    pthread_join(mail->thread, NULL);
    bool ok = mail->result == CURLE_OK;
    const char *error = *mail->error ? mail->error : ph_curl.easy_strerror(mail->result);
    char *reason = *mail->refusal ? ph_format("the server said: %s", mail->refusal)
                                  : ph_format("%s", ok ? "" : error);
    free_mail(mail);
    report(delivery, ok, reason);
    free(reason);
}

/* libcurl looks at the flag about once a second. */
static void cancel(void *transfer)
{
    struct mail *mail = transfer;
    mail->cancelled = true;
    pthread_join(mail->thread, NULL);
    free_mail(mail);
}

static void set_options(struct mail *mail, const struct ph_channel *channel)
{
    static const long tls_levels[] = {[PH_TLS_REQUIRED] = CURLUSESSL_ALL,
                                      [PH_TLS_IF_OFFERED] = CURLUSESSL_TRY,
                                      [PH_TLS_UNVERIFIED] = CURLUSESSL_TRY,
                                      [PH_TLS_OFF] = CURLUSESSL_NONE};
    for (size_t i = 0; i < channel->to_count; i++)
        mail->recipients = ph_must(ph_curl.slist_append(mail->recipients, channel->to[i]));
    SET(mail, URL, channel->url);
    SET(mail, PROTOCOLS_STR, "smtp,smtps");
    SET(mail, PROXY, "");
    SET(mail, NOSIGNAL, 1L);
    SET(mail, QUICK_EXIT, 1L); /* never wait for a name lookup's thread */
    SET(mail, TIMEOUT_MS, (long)(PH_DELIVERY_TIMEOUT / PH_MS));
    SET(mail, FORBID_REUSE, 1L); /* so that the timeout and a cancel cover QUIT too */
    SET(mail, USE_SSL, tls_levels[channel->tls]);
    if (channel->tls == PH_TLS_UNVERIFIED) {
        SET(mail, SSL_VERIFYPEER, 0L);
        SET(mail, SSL_VERIFYHOST, 0L);
    }
    SET(mail, MAIL_FROM, channel->from);
    SET(mail, MAIL_RCPT, mail->recipients);
    SET(mail, MAIL_RCPT_ALLLOWFAILS, 1L); /* one closed mailbox must not silence the others */
    SET(mail, UPLOAD, 1L);
    SET(mail, INFILESIZE_LARGE, (curl_off_t)mail->letter.size);
    SET(mail, READFUNCTION, on_read);
    SET(mail, READDATA, mail);
    SET(mail, HEADERFUNCTION, on_reply);
    SET(mail, HEADERDATA, mail);
    SET(mail, NOPROGRESS, 0L);
    SET(mail, XFERINFOFUNCTION, on_progress);
    SET(mail, XFERINFODATA, mail);
    SET(mail, ERRORBUFFER, mail->error);
}

void ph_mail_start(struct ph_delivery *delivery, const struct ph_channel *channel,
                   const struct ph_message *message)
{
    if (!ph_curl_open()) {
        report(delivery, false, "libcurl is not installed");
        return;
    }
    struct mail *mail = ph_allocate(1, sizeof(*mail));
    mail->delivery = delivery;
    mail->easy = ph_must(ph_curl.easy_init());
    delivery->transfer = mail;
    delivery->cancel = cancel;
    ph_letter_write(&mail->letter, channel, message);
    set_options(mail, channel);
    ph_wake_start(delivery->loop, &mail->ended, on_ended, mail);

    sigset_t all, former;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    int error = pthread_create(&mail->thread, NULL, send_mail, mail);
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    if (error) {
        ph_curl.easy_cleanup(mail->easy);
        free_mail(mail);
        report(delivery, false, strerror(error));
    }
}
