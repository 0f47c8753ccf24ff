package engine

import "strings"

// Capstan's own two tags. Their keys hold no slash or space, which EC2 refuses on instances with metadata tags.
const (
	// OwnerTag holds the kind, namespace and name of the object.
	OwnerTag = "capstan:owner"
	// ClaimTag holds the object's claim and the resource's key.
	ClaimTag = "capstan:claim"
)

// JoinClaim returns a value for ClaimTag.
func JoinClaim(claim, key string) string { return claim + "/" + key }

// SplitClaim undoes JoinClaim.
func SplitClaim(value string) (claim, key string) {
	claim, key, _ = strings.Cut(value, "/")
	return claim, key
}
