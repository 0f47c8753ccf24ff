package aws

import (
	"encoding/xml"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

const maxListLength = 1000

var errUnknownParameter = errors.New("is not one that the sandbox knows")

// decodeQuery fills the struct that input points to, so that Filter.1.Value.2 lands in
// Filter[0].Value[1]. Errors never quote a value, since it may be user data.
func decodeQuery(c *call, input any) error {
	for _, key := range slices.Sorted(maps.Keys(c.params)) {
		if key == "Action" || key == "Version" {
			continue
		}
		if err := assign(reflect.ValueOf(input), strings.Split(key, "."), c.params.Get(key)); err != nil {
			code := c.service.invalid
			if errors.Is(err, errUnknownParameter) {
				code = c.service.unknown
			}
			return refuse(code, "The parameter %s %v", key, err)
		}
	}
	return nil
}

func assign(target reflect.Value, path []string, value string) error {
	switch kind := target.Kind(); {
	case kind == reflect.Pointer:
		if target.IsNil() {
			target.Set(reflect.New(target.Type().Elem()))
		}
		return assign(target.Elem(), path, value)
	case kind == reflect.Slice:
		return assignElement(target, path, value)
	case len(path) == 0:
		return assignScalar(target, value)
	case kind == reflect.Struct:
		// Case is ignored so that fields can be spelled the Go way: VpcID for VpcId.
		field := target.FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, path[0]) })
		if field.CanSet() {
			return assign(field, path[1:], value)
		}
	}
	return errUnknownParameter
}

func assignElement(list reflect.Value, path []string, value string) error {
	if len(path) > 0 && path[0] == "member" {
		path = path[1:]
	}
	if len(path) == 0 {
		if value != "" {
			return errors.New("must be a numbered list")
		}
		return nil
	}
	position, err := strconv.Atoi(path[0])
	if err != nil || position < 1 || position > maxListLength {
		return errors.New("must be numbered from 1 to " + strconv.Itoa(maxListLength))
	}
	if missing := position - list.Len(); missing > 0 {
		list.Grow(missing)
		list.SetLen(position)
	}
	return assign(list.Index(position-1), path[1:], value)
}

func assignScalar(target reflect.Value, value string) error {
	switch target.Kind() {
	case reflect.String:
		target.SetString(value)
	case reflect.Bool:
		truth, err := strconv.ParseBool(value)
		if err != nil {
			return errors.New("must be true or false")
		}
		target.SetBool(truth)
	case reflect.Int:
		number, err := strconv.ParseInt(value, 10, 32)
		if err != nil {
			return errors.New("must be a whole number")
		}
		target.SetInt(number)
	case reflect.Float64:
		number, err := strconv.ParseFloat(value, 64)
		if err != nil {
			return errors.New("must be a number")
		}
		target.SetFloat(number)
	default:
		return errUnknownParameter
	}
	return nil
}

// reply maps the members of a response to values that encoding/xml or encoding/json can write.
type reply map[string]any

// done is EC2's answer to a call that has nothing to report.
var done = reply{"return": true}

// optional adds a member unless its value is empty.
func (r reply) optional(name, value string) reply {
	if value != "" {
		r[name] = value
	}
	return r
}

// MarshalXML writes one element for each member.
func (r reply) MarshalXML(e *xml.Encoder, start xml.StartElement) error {
	if err := e.EncodeToken(start); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(r)) {
		if err := e.EncodeElement(r[name], element(name)); err != nil {
			return err
		}
	}
	return e.EncodeToken(start.End())
}

func element(name string) xml.StartElement { return xml.StartElement{Name: xml.Name{Local: name}} }

// items wraps a list the way EC2 does.
func items[T any](list []T) reply { return reply{"item": list} }

// members wraps a list the way the other query services do.
func members[T any](list []T) reply { return reply{"member": list} }

func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// each converts every element of a list.
func each[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, value := range list {
		converted[i] = convert(value)
	}
	return converted
}

// valueOr returns an optional parameter's value, or fallback in its absence.
func valueOr[T any](optional *T, fallback T) T {
	if optional == nil {
		return fallback
	}
	return *optional
}

// distinct returns the values sorted, each once.
func distinct(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }
