package aws

import "unicode"

const maxTokenLength = 64

// clientToken remembers what a create call asked for and made. It outlives what it made.
type clientToken struct {
	meta    `json:"_meta"`
	Request string
	Made    []string
}

var clientTokens = newKind[clientToken](kindInfo{name: "client-token"})

// once runs create, unless the call's token has been used in this scope, and returns the IDs that
// the first use made. A refused call does not use up its token.
func once(c *call, token, scope string, create func() ([]string, error)) ([]string, error) {
	if token == "" {
		return create()
	}
	if len(token) > maxTokenLength || !isASCII(token) {
		return nil, c.valid(false, "ClientToken must be at most %d ASCII characters", maxTokenLength)
	}
	id, request := c.action+"/"+scope+"/"+token, digest(c.params.Encode())
	if first, used := clientTokens.get(c, id); used {
		return first.Made, check(first.Request == request, "IdempotentParameterMismatch",
			"Arguments on this idempotent request are inconsistent with arguments used in previous request(s)")
	}
	made, err := create()
	if err == nil {
		clientTokens.add(c, &clientToken{meta: meta{ID: id, Origin: byAWS}, Request: request, Made: made}, nil)
	}
	return made, err
}

// createOnce is once for a call that makes one resource under a regional token.
func (k kind[T]) createOnce(c *call, token string, create func() (T, error)) (T, error) {
	var none T
	made, err := once(c, token, "", func() ([]string, error) {
		item, err := create()
		if err != nil {
			return nil, err
		}
		return []string{idOf(item)}, nil
	})
	if err != nil {
		return none, err
	}
	if item, ok := c.region.byID[made[0]].(T); ok && !item.base().expired(c) {
		return item, nil
	}
	return none, refuse("IdempotentParameterMismatch", "The client token belongs to the deleted %s '%s'", k.name, made[0])
}

func isASCII(text string) bool {
	for _, r := range text {
		if r > unicode.MaxASCII {
			return false
		}
	}
	return true
}
