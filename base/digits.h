/* Bytes as hexadecimal or base64 digits. Each writer returns the end of its text, and adds no NUL.
 */
#ifndef PH_BASE_DIGITS_H
#define PH_BASE_DIGITS_H

#include <stddef.h>
#include <stdint.h>

#define PH_HEX_LENGTH(size) (2 * (size))
#define PH_BASE64_LENGTH(size) (((size) + 2) / 3 * 4)

char *ph_hex_write(char *out, const void *bytes, size_t size);
char *ph_base64_write(char *out, const void *bytes, size_t size);
/* In the alphabet for URLs, without padding. */
char *ph_base64url_write(char *out, const void *bytes, size_t size);

/* Each digit's value plus one, and 0 for other characters. Base64 has both alphabets. */
extern const uint8_t ph_hex_values[256], ph_base64_values[256];

#endif
