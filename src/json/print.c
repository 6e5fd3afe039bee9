#include "json/print.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "base/utf8.h"

void json_escape(Text *text, const char *bytes, size_t length) {
    size_t plain_from = 0;
    for (size_t at = 0; at < length;) {
        unsigned char byte = (unsigned char)bytes[at];
        if (byte >= ' ' && byte < 0x7F && byte != '"' && byte != '\\') {
            at++;
            continue;
        }
        uint32_t point = 0;
        size_t size = utf8_decode(bytes + at, length - at, &point);
        if (size && point >= 0xA0) {
            at += size;
            continue;
        }
        text_add(text, bytes + plain_from, at - plain_from);
        if (byte == '"' || byte == '\\' || byte == '\n' || byte == '\t') {
            text_format(text, "\\%c", byte == '\n' ? 'n' : byte == '\t' ? 't' : byte);
        } else {
            text_format(text, "\\u%04x", size ? point : 0xFFFD);
        }
        plain_from = at += MAX(size, 1);
    }
    if (plain_from < length) {
        text_add(text, bytes + plain_from, length - plain_from);
    }
}

void json_string(Text *text, const char *bytes, size_t length) {
    text_char(text, '"');
    json_escape(text, bytes, length);
    text_char(text, '"');
}

void json_string_after(Text *text, const char *before, const char *string) {
    text_put(text, before);
    json_string(text, string, strlen(string));
}

void json_separator(Text *text) {
    char last = text->data[text->length - 1];
    text_put(text, last == '{' || last == '[' ? "" : ", ");
}

void json_integer(Text *text, int64_t number) {
    if (number < 0) {
        text_char(text, '-');
    }
    text_unsigned(text, number < 0 ? 0 - (uint64_t)number : (uint64_t)number);
}

// Writes digits * 10^exponent, with an exponent only if it would otherwise be long.
static void put_decimal(Text *text, bool negative, uint64_t digits, int exponent) {
    for (; digits && digits % 10 == 0; digits /= 10) {
        exponent++;
    }
    char reversed[20];
    int count = 0;
    for (; digits; digits /= 10) {
        reversed[count++] = (char)('0' + digits % 10);
    }
    if (count == 0) {
        text_char(text, '0');
        return;
    }
    int leading = exponent + count - 1; // the place of the first digit
    int shift = leading < -7 || leading > 15 ? leading : 0;
    char *start = text_room(text, 40);
    char *out = start;
    *out = '-';
    out += negative;
    for (int place = MAX(leading - shift, 0); place >= MIN(exponent - shift, 0); place--) {
        int index = place + shift - exponent;
        if (place == -1) {
            *out++ = '.';
        }
        *out++ = (char)(index >= 0 && index < count ? reversed[index] : '0');
    }
    text->length += (size_t)(out - start);
    if (shift) {
        text_char(text, 'e');
        json_integer(text, shift);
    }
}

// The number to so many significant digits, by way of printf but not of its decimal point.
static Decimal round_to_digits(double size, int count) {
    char printed[48];
    snprintf(printed, sizeof printed, "%.*e", count - 1, size);
    Decimal decimal = {0};
    const char *at = printed;
    for (; *at != 'e'; at++) {
        decimal.digits =
            is_digit(*at) ? decimal.digits * 10 + (uint64_t)(*at - '0') : decimal.digits;
    }
    decimal.exponent = strtol(at + 1, NULL, 10) - (count - 1);
    return decimal;
}

static bool same_number(double read, double size, bool single) {
    return single ? read <= (double)FLT_MAX * (1 + 0x1p-26) && (float)read == (float)size
                  : read == size;
}

static void put_shortest(Text *text, double number, bool single) {
    double size = fabs(number);
    if (!isfinite(number)) {
        text_put(text, "null");
        return;
    }
    // Most numbers have a few decimals, and for those the check is one exact division.
    for (int decimals = 0; decimals <= 22 && size * exact_powers_of_ten[decimals] < 1e15;
         decimals++) {
        int64_t digits = (int64_t)(size * exact_powers_of_ten[decimals] + 0.5);
        if (same_number((double)digits / exact_powers_of_ten[decimals], size, single)) {
            put_decimal(text, number < 0, (uint64_t)digits, -decimals);
            return;
        }
    }
    for (int count = single ? 1 : DBL_DIG;; count++) {
        Decimal decimal = round_to_digits(size, count);
        char again[48];
        snprintf(again, sizeof again, "%llue%d", (unsigned long long)decimal.digits,
                 (int)decimal.exponent);
        // A reader may round straight to a float, or to a double first.
        bool exact = same_number(strtod(again, NULL), size, single) &&
                     (!single || strtof(again, NULL) == (float)size);
        if (count == DBL_DECIMAL_DIG || exact) {
            put_decimal(text, number < 0, decimal.digits, (int)decimal.exponent);
            return;
        }
    }
}

void json_float(Text *text, float number) {
    put_shortest(text, number, true);
}

void json_double(Text *text, double number) {
    put_shortest(text, number, false);
}

void json_fixed(Text *text, double number, int decimals) {
    double scaled = fabs(number) * exact_powers_of_ten[decimals] + 0.5;
    if (scaled < 1e15) {
        put_decimal(text, number < 0, (uint64_t)(int64_t)scaled, -decimals);
    } else if (isfinite(number)) {
        Decimal decimal = round_to_digits(fabs(number), DBL_DIG);
        put_decimal(text, number < 0, decimal.digits, (int)decimal.exponent);
    } else {
        text_put(text, "null");
    }
}

void json_floats(Text *text, const float *numbers, size_t count) {
    text_char(text, '[');
    for (size_t i = 0; i < count; i++) {
        text_add(text, ", ", i ? 2 : 0);
        json_float(text, numbers[i]);
    }
    text_char(text, ']');
}

static void put_items(Text *text, const Value *value) {
    bool is_object = value->kind == VALUE_OBJECT;
    text_char(text, is_object ? '{' : '[');
    for (uint32_t i = 0; i < value->count; i++) {
        text_add(text, ", ", i ? 2 : 0);
        if (is_object) {
            json_string(text, value->items[i].key->text, value->items[i].key->length);
            text_put(text, ": ");
        }
        json_value(text, &value->items[i]);
    }
    text_char(text, is_object ? '}' : ']');
}

void json_value(Text *text, const Value *value) {
    switch ((ValueKind)value->kind) {
    case VALUE_BOOL:
        text_put(text, value->boolean ? "true" : "false");
        break;
    case VALUE_INTEGER:
        text_add(text, "-", value->negative);
        text_unsigned(text, value->magnitude);
        break;
    case VALUE_REAL:
        json_double(text, value->real);
        break;
    case VALUE_STRING:
        json_string(text, value->string->text, value->string->length);
        break;
    case VALUE_ARRAY:
    case VALUE_OBJECT:
        put_items(text, value);
        break;
    case VALUE_NULL:
    case VALUE_ENTITY:
        text_put(text, "null");
        break;
    }
}

const char *number_brief(Arena *arena, double number) {
    if (!isfinite(number)) {
        return isnan(number) ? "NaN" : "infinity";
    }
    Text text = {.heap = arena->heap};
    Decimal decimal = round_to_digits(fabs(number), 3);
    put_decimal(&text, number < 0, decimal.digits, (int)decimal.exponent);
    return text_keep(&text, arena);
}
