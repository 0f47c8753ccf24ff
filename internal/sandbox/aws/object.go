package aws

import (
	"cmp"
	"slices"
	"strings"
)

const maxListedObjects = 1000

// s3Object has its ARN as its ID. Unlike a bucket, it shows at once.
type s3Object struct {
	meta               `json:"_meta"`
	Bucket, Encryption string
	Key                string `json:"_key"`
	Data               []byte `json:"_data"`
}

var s3Objects = newKind[s3Object](kindInfo{name: "object", notFound: "NoSuchKey"})

var objectActions = actions{
	"PutObject": write(putObject), "GetObject": read(getObject), "DeleteObject": write(deleteObject), "ListObjectsV2": read(listObjects),
}

func (o *s3Object) uses() []string { return []string{o.Bucket} }

// label is the top folder, since the rest of a key may be generated.
func (o *s3Object) label() string {
	folder, _, _ := strings.Cut(o.Key, "/")
	return folder
}

type atKey struct{ Bucket, Key string }

func (at atKey) arn() string { return bucketARN(at.Bucket) + "/" + at.Key }

// find fails only if the bucket is missing.
func (at atKey) find(c *call) (o *s3Object, exists bool, err error) {
	_, err = s3Buckets.find(c, bucketARN(at.Bucket))
	o, exists = s3Objects.get(c, at.arn())
	return o, exists, err
}

func putObject(c *call, in struct {
	atKey
	ServerSideEncryption string
}) (reply, error) {
	o, exists, err := in.find(c)
	if err := cmp.Or(err, c.oneOf("x-amz-server-side-encryption", in.ServerSideEncryption, "AES256", "aws:kms")); err != nil {
		return nil, err
	}
	if !exists {
		o = s3Objects.add(c, &s3Object{meta: meta{ID: in.arn()}, Bucket: bucketARN(in.Bucket), Key: in.Key}, nil)
	}
	o.Data, o.Encryption = c.body, cmp.Or(in.ServerSideEncryption, "AES256")
	return nil, nil
}

func getObject(c *call, in atKey) (reply, error) {
	o, exists, err := in.find(c)
	if err := cmp.Or(err, check(exists, s3Objects.notFound, "The key %s does not exist", in.Key)); err != nil {
		return nil, err
	}
	return document(o.Data), nil
}

func deleteObject(c *call, in atKey) (reply, error) {
	o, exists, err := in.find(c)
	if err == nil && exists {
		c.retire(o, 0)
	}
	return nil, err
}

// listObjects gives the first page only.
func listObjects(c *call, in struct {
	Bucket, Prefix string
	MaxKeys        int
}) (reply, error) {
	if _, err := s3Buckets.find(c, bucketARN(in.Bucket)); err != nil {
		return nil, err
	}
	found := s3Objects.where(c, func(o *s3Object) bool { return o.Bucket == bucketARN(in.Bucket) && strings.HasPrefix(o.Key, in.Prefix) })
	slices.SortFunc(found, func(a, b *s3Object) int { return cmp.Compare(a.Key, b.Key) })
	page := found[:max(0, min(len(found), cmp.Or(in.MaxKeys, maxListedObjects)))]
	return reply{
		"Name": in.Bucket, "KeyCount": len(page), "IsTruncated": len(page) < len(found),
		"Contents": each(page, func(o *s3Object) reply { return reply{"Key": o.Key, "Size": len(o.Data)} }),
	}, nil
}
