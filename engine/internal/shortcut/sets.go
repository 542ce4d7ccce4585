package shortcut

import (
	"reflect"

	"github.com/zclconf/go-cty/cty"
)

// Texts lists a set of strings in no order, and declines any other value or an element that is unknown
// or null. cty sorts a set whenever it is asked for the elements, so they are read from its fields.
func Texts(value cty.Value) ([]string, bool) {
	set, ok := Known(value)
	if !ok || !set.Type().IsSetType() || set.Type().ElementType() != cty.String {
		return nil, false
	}
	buckets := reflect.ValueOf(set).FieldByName("v").Elem().FieldByName("vals")
	texts := make([]string, 0, buckets.Len())
	for each := buckets.MapRange(); each.Next(); {
		bucket := each.Value()
		for i := range bucket.Len() {
			element := bucket.Index(i).Elem()
			if element.Kind() != reflect.String {
				return nil, false
			}
			texts = append(texts, element.String())
		}
	}
	return texts, true
}
