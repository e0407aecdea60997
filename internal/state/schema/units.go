package schema

import "math"

// Real reports whether the lane holds a number with a fraction, and not a count.
func (l *Lane) Real() bool { return l.Kind == Fixed || l.Kind == Float || l.Kind == Angle }

// Number returns a lane's value in the author's units, with an angle in radians.
func (l *Lane) Number(v int64) float64 {
	if l.Kind == Float {
		return l.float(v)
	}
	return float64(v) * l.Unit
}

// float is apart so that Number is inlined.
//
//go:noinline
func (l *Lane) float(v int64) float64 { return LaneFloat(v, l.Unit*floatScale) }

// FromNumber is the inverse of Number, for any number but a NaN. An angle wraps, and whatever else is too large
// for a lane becomes a value that lies outside every range.
func (l *Lane) FromNumber(n float64) int64 {
	const limit = 1 << 62 // conversions out of range differ between platforms
	if l.Kind == Float {
		return FloatLane(n, l.Unit*floatScale)
	}
	n = min(max(math.Round(n/l.Unit), -limit), limit)
	if l.Kind == Angle {
		return int64(n) & math.MaxUint32
	}
	return int64(n)
}
