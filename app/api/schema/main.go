// Command schema prints the API's types as JSON Schema, from which `make types` writes the frontend's.
package main

import (
	"encoding/json"
	"log"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"membridge/engine/memory"
)

func main() {
	if err := json.NewEncoder(os.Stdout).Encode(apiSchema()); err != nil {
		log.Fatal(err)
	}
}

func apiSchema() *jsonschema.Schema {
	types := map[string]reflect.Type{}
	reflector := jsonschema.Reflector{Mapper: func(t reflect.Type) *jsonschema.Schema {
		types[t.Name()] = t
		if choices[t.Name()] != nil {
			return reference(t.Name())
		}
		return nil
	}}
	definitions := jsonschema.Definitions{}
	for _, root := range roots {
		maps.Copy(definitions, reflector.Reflect(root).Definitions)
	}
	maps.Copy(definitions, reflector.Reflect(memory.CustomAdapter{}).Definitions)
	for name, definition := range definitions {
		refine(definition, types[name])
	}
	definitions["AdapterSettings"] = adapterSettings()
	for name, values := range choices {
		if !strings.Contains(name, ".") {
			definitions[name] = &jsonschema.Schema{Enum: values}
		}
	}
	// Only what the root leads to is written out.
	root := &jsonschema.Schema{Title: "ApiType", Definitions: definitions}
	for _, name := range slices.Sorted(maps.Keys(definitions)) {
		root.AnyOf = append(root.AnyOf, reference(name))
	}
	return root
}

func reference(name string) *jsonschema.Schema { return &jsonschema.Schema{Ref: "#/$defs/" + name} }

// refine adds what the reflector leaves out of a struct's fields: their choices, and where null or nothing may come.
func refine(object *jsonschema.Schema, t reflect.Type) {
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		property, ok := object.Properties.Get(name)
		if !ok {
			continue
		}
		owner := t
		if len(field.Index) > 1 {
			owner = t.Field(field.Index[0]).Type
		}
		// A nil embedded struct has none of its fields.
		mayBeAbsent := owner.Kind() == reflect.Pointer
		if mayBeAbsent {
			owner = owner.Elem()
		}
		key := owner.Name() + "." + field.Name
		if mayBeAbsent || optional[key] {
			object.Required = slices.DeleteFunc(object.Required, func(required string) bool { return required == name })
		}
		if property.Items != nil {
			property.Items.Enum = choices[key]
		} else {
			property.Enum = choices[key]
		}
		if mayBeNil[key] || field.Type.Kind() == reflect.Pointer && options == "" {
			object.Properties.Set(name, &jsonschema.Schema{AnyOf: []*jsonschema.Schema{property, {Type: "null"}}})
		}
	}
}

// adapterSettings describes a type that writes its own JSON. The frontend reads only the custom adapters from it.
func adapterSettings() *jsonschema.Schema {
	properties := jsonschema.NewProperties()
	properties.Set("custom", &jsonschema.Schema{Type: "array", Items: reference("CustomAdapter")})
	return &jsonschema.Schema{Type: "object", Properties: properties, Required: []string{"custom"}}
}
