#include "base/geometry.h"
#include "base/number.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

static const char *formatted(size_t (*format)(char *, double), double number)
{
    static char text[NUMBER_ROOM + 1];
    text[format(text, number)] = '\0';
    return text;
}

Test(number, results_keep_nine_decimals)
{
    const struct {
        double number;
        const char *text;
    } rows[] = {
        {0, "0"},
        {-0.0, "0"},
        {-4e-10, "0"},
        {-6e-10, "-0.000000001"},
        {0.1, "0.1"},
        {-41.2, "-41.2"},
        {0.9999999996, "1"},
        {3.75 / 5.25, "0.714285714"},
        {1234567.891, "1234567.891"},
        {1e9, "1000000000"},
        {1e300, "1e+300"},
        {NAN, "null"},
        {-INFINITY, "null"},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        cr_expect_str_eq(formatted(format_rounded, rows[i].number), rows[i].text);
}

Test(number, what_is_written_reads_back_as_libc_reads_it)
{
    unsigned short seed[3] = {1, 2, 3};
    size_t wrong = 0;
    for (size_t i = 0; i < rounds(20000, 5000000); i++) {
        double number = (erand48(seed) - 0.5) * pow(10, erand48(seed) * 24 - 12), parsed = 0;
        wrong += strtod(formatted(format_exact, number), NULL) != number;
        const char *rounded = formatted(format_rounded, number);
        wrong += strtod(rounded, NULL) != tidy(number) || fabs(tidy(number) - number) > 5e-10 + fabs(number) * 4e-16;
        wrong += !parse_number(bytes_of(rounded), &parsed) || parsed != strtod(rounded, NULL);
    }
    cr_expect_eq(wrong, 0);
}

Test(number, long_decimals_are_parsed_as_libc_parses_them)
{
    unsigned short seed[3] = {4, 5, 6};
    size_t wrong = 0;
    for (size_t i = 0; i < rounds(20000, 5000000); i++) {
        char text[64];
        double parsed = 0;
        snprintf(text, sizeof text, "%.*Lf", (int)(i % 21), (erand48(seed) - 0.5L) / 3 * powl(10, (int)(i / 21 % 22)));
        wrong += !parse_number(bytes_of(text), &parsed) || parsed != strtod(text, NULL);
    }
    const char *ties[] = {"9007199254740993", "9007199254740995", "4503599627370496.5", "4503599627370496.501"};
    for (size_t i = 0; i < COUNT(ties); i++) {
        double parsed = 0;
        wrong += !parse_number(bytes_of(ties[i]), &parsed) || parsed != strtod(ties[i], NULL);
    }
    cr_expect_eq(wrong, 0);
}

Test(number, a_matrix_is_its_six_numbers)
{
    const double samples[] = {0, 1, -1, 7, 3e-10, -0.25, 123.456789012, -1.2345678901234567e300, INFINITY};
    size_t wrong = 0;
    for (size_t i = 0; i < COUNT(samples) * COUNT(samples) * 2; i++) {
        double a = samples[i % COUNT(samples)], b = samples[i / COUNT(samples) % COUNT(samples)];
        double numbers[] = {a, b, i < COUNT(samples) * COUNT(samples) ? -b : b, a, b, -a};
        char whole[MATRIX_ROOM], joined[MATRIX_ROOM];
        size_t size = 0;
        for (size_t n = 0; n < COUNT(numbers); n++) {
            size += format_rounded(joined + size, numbers[n]);
            joined[size++] = ',';
        }
        affine matrix;
        wrong += format_matrix(whole, memcpy(&matrix, numbers, sizeof matrix)) != size - 1 ||
                 memcmp(whole, joined, size - 1) != 0;
    }
    cr_expect_eq(wrong, 0);
}

Test(number, only_finite_decimals_are_parsed)
{
    const char *refused[] = {"", "-", ".", "1,5", " 1", "1 ", "0x10", "nan", "inf", "1e999", "1.2.3", "1e"};
    double number;
    for (size_t i = 0; i < COUNT(refused); i++)
        cr_expect_not(parse_number(bytes_of(refused[i]), &number), "'%s'", refused[i]);
}

Test(number, directions_agree_with_libm_and_are_exact_at_quarter_turns)
{
    double worst = 0;
    for (int i = -20000; i < 20000; i++) {
        long double radians = (i * 0.037) * (M_PIl / 180);
        worst =
            fmax(worst, vec_distance(direction_of(i * 0.037), (vec2){(double)cosl(radians), (double)sinl(radians)}));
    }
    cr_expect_lt(worst, 4e-16);
    cr_expect(direction_of(-270).x == 0 && direction_of(-270).y == 1 && direction_of(180).x == -1);
}
