#include "base/geometry.h"

/* Whole quarter turns come off exactly, which radians cannot do. On the rest, at most 45 degrees, these Taylor series
 * are good to the last bit or two, at a fraction of libm's cost and with the same result on every platform. */
vec2 direction_of(double degrees)
{
    if (!(fabs(degrees) < 1e15))
        degrees = isfinite(degrees) ? fmod(degrees, 360) : 0;
    long long quarters = (long long)(degrees * (1.0 / 90) + copysign(0.5, degrees));
    double x = to_radians(degrees - 90 * (double)quarters), x2 = x * x, x4 = x2 * x2, x8 = x4 * x4;
    double sine = x + x * x2 *
                          ((-1.0 / 6 + x2 * (1.0 / 120)) + x4 * (-1.0 / 5040 + x2 * (1.0 / 362880)) +
                           x8 * ((-1.0 / 39916800 + x2 * (1.0 / 6227020800)) +
                                 x4 * (-1.0 / 1307674368000 + x2 * (1.0 / 355687428096000))));
    double cosine = 1 + x2 * ((-1.0 / 2 + x2 * (1.0 / 24)) + x4 * (-1.0 / 720 + x2 * (1.0 / 40320)) +
                              x8 * ((-1.0 / 3628800 + x2 * (1.0 / 479001600)) +
                                    x4 * (-1.0 / 87178291200 + x2 * (1.0 / 20922789888000))));
    switch (quarters & 3) {
    case 0:
        return (vec2){cosine, sine};
    case 1:
        return (vec2){0 - sine, cosine};
    case 2:
        return (vec2){-cosine, 0 - sine};
    default:
        return (vec2){sine, -cosine};
    }
}

bool affine_is_finite(affine m)
{
    return isfinite(m.a + m.b + m.c + m.d + m.tx + m.ty);
}

bool affine_invert(affine m, affine *inverse)
{
    double determinant = affine_determinant(m);
    /* Columns that are parallel leave a few bits of rounding in place of a zero. */
    if (!(fabs(determinant) > 1e-14 * (fabs(m.a * m.d) + fabs(m.b * m.c))))
        return false;
    *inverse = (affine){m.d / determinant, -m.b / determinant, -m.c / determinant, m.a / determinant, 0, 0};
    vec2 shift = affine_vector(*inverse, affine_origin(m));
    inverse->tx = -shift.x;
    inverse->ty = -shift.y;
    return affine_is_finite(*inverse);
}

box box_union(box a, box b)
{
    return (box){fmin(a.left, b.left), fmax(a.right, b.right), fmin(a.bottom, b.bottom), fmax(a.top, b.top)};
}

box box_transform(affine m, box b)
{
    box around = BOX_EMPTY;
    for (int corner = 0; corner < 4 && !box_is_empty(b); corner++) {
        vec2 at = affine_point(m, (vec2){corner & 1 ? b.right : b.left, corner & 2 ? b.top : b.bottom});
        around = box_union(around, (box){at.x, at.x, at.y, at.y});
    }
    return around;
}
