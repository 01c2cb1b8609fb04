/* Number literals: what a token of the reader means. */
#include <stdlib.h>

#include "vm/exec/error.h"
#include "vm/numbers/digits.h"
#include "vm/numbers/tower.h"

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

static Big with_sign(Big magnitude, const char *token)
{
    return *token == '-' ? big_negate(magnitude) : magnitude;
}

/* 12, 017 or 0x1F, each perhaps with N. body is the token after its sign. */
static Value read_integer(const char *token, const char *body)
{
    bool is_hex = body[0] == '0' && (body[1] == 'x' || body[1] == 'X');
    const char *digits = is_hex ? body + 2 : body;
    size_t count = is_hex ? strspn(digits, "0123456789abcdefABCDEF") : count_digits(digits);
    bool is_marked = digits[count] == 'N';
    if (digits[count + is_marked] != '\0')
        return NONE;
    size_t start = (size_t)(digits - token);
    char *bare = string_to_c(string_slice(string_from_c(token), start, start + count));
    Big magnitude = big_parse(bare, is_hex ? 16 : body[0] == '0' ? 8 : 10);
    if (magnitude == NULL)
        return NONE;
    Big big = with_sign(magnitude, token);
    return is_marked ? (Value)big : big_to_smallest(big);
}

/* 2r101 */
static Value read_with_radix(const char *token, const char *body, const char *digits)
{
    if (body[0] == '0' || digits - body > 3 || *digits == '\0' || strpbrk(digits, "+-./"))
        return NONE;
    int radix = (int)strtol(body, NULL, 10);
    if (radix < 2 || radix > 36)
        THROW(NumberFormatException, "Radix out of range");
    Big magnitude = big_parse(digits, radix);
    if (magnitude == NULL)
        THROW(NumberFormatException, "For input string: \"%s\" under radix %d", digits, radix);
    return big_to_smallest(with_sign(magnitude, token));
}

/* 1/2. This cuts the token at the slash. */
static Value read_ratio(const char *token, char *slash)
{
    size_t count = count_digits(slash + 1);
    if (count == 0 || slash[count + 1] != '\0')
        return NONE;
    *slash = '\0';
    return number_divide(big_to_smallest(big_parse(token, 10)),
                         big_to_smallest(big_parse(slash + 1, 10)));
}

/* 1.5, 1e3 or 1M. rest is what follows the leading digits. */
static Value read_fraction(char *token, char *rest)
{
    if (*rest == '.')
        rest += 1 + count_digits(rest + 1);
    if (*rest == 'e' || *rest == 'E') {
        rest += 1 + (rest[1] == '+' || rest[1] == '-');
        if (count_digits(rest) == 0)
            return NONE;
        rest += count_digits(rest);
    }
    if (*rest == '\0')
        return double_new(strtod(token, NULL));
    if (strcmp(rest, "M") != 0)
        return NONE;
    *rest = '\0';
    return (Value)decimal_parse(string_from_c(token));
}

Value number_read(Value token)
{
    size_t size;
    char *text = string_to_utf8(token, &size);
    char *body = text + (*text == '+' || *text == '-');
    char *rest = body + count_digits(body);
    if (rest == body || strlen(text) != size)
        return NONE;
    int64_t n;
    if (*body != '0' && *rest == '\0' && parse_long(token, 10, &n))
        return long_new(n);
    switch (*rest) {
    case 'r':
    case 'R':
        return read_with_radix(text, body, rest + 1);
    case '/':
        return read_ratio(text, rest);
    case '.':
    case 'e':
    case 'E':
    case 'M':
        return read_fraction(text, rest);
    default:
        return read_integer(text, body);
    }
}
