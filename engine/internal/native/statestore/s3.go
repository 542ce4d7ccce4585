package statestore

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/planlens/planlens/engine/internal/limits"
)

// s3Object is a state in S3.
type s3Object struct {
	settings s3Settings
	key      string
	client   *s3.Client
	// table is nil unless dynamodb_table is set.
	table       *lockTable
	customerKey customerKey
}

// customerKey is an SSE-C key as each request must give it, or is zero.
type customerKey struct{ algorithm, key, digest *string }

func locateInS3(ctx context.Context, recorded json.RawMessage, workspace string) (*Location, error) {
	settings, err := parseS3Settings(recorded)
	if err != nil {
		return nil, fmt.Errorf("its recorded settings cannot be read: %w", err)
	}
	object := &s3Object{settings: settings, key: settings.Key}
	if workspace != defaultWorkspace {
		object.key = path.Join(*cmp.Or(settings.WorkspaceKeyPrefix, new("env:")), workspace, settings.Key)
	}
	if object.customerKey, err = settings.customerKey(); err != nil {
		return nil, err
	}
	cfg, err := settings.awsConfig(ctx)
	if err != nil {
		return nil, err
	}
	object.client = s3.NewFromConfig(cfg, func(options *s3.Options) {
		options.BaseEndpoint = cmp.Or(optional(settings.Endpoints.S3), options.BaseEndpoint)
		options.UsePathStyle = settings.UsePathStyle
	})
	if settings.DynamoDBTable != "" {
		object.table = &lockTable{settings.DynamoDBTable, object.path(), dynamodb.NewFromConfig(cfg, func(options *dynamodb.Options) {
			options.BaseEndpoint = cmp.Or(optional(settings.Endpoints.DynamoDB), options.BaseEndpoint)
		})}
	}
	journal := fmt.Sprintf("%.8x.tfstate.journal", sha256.Sum256([]byte(object.path())))
	return &Location{Name: "s3://" + object.path(), storage: object, journalPath: filepath.Join(DataDir(), "planlens", journal)}, nil
}

func (s s3Settings) customerKey() (customerKey, error) {
	if !s.Encrypt || s.SSECustomerKey == "" {
		return customerKey{}, nil
	}
	key, err := base64.StdEncoding.DecodeString(s.SSECustomerKey)
	if err != nil || len(key) != 32 || s.KMSKeyID != "" {
		return customerKey{}, errors.New("sse_customer_key must be 32 bytes in base64, and cannot be used with kms_key_id")
	}
	digest := md5.Sum(key)
	return customerKey{new("AES256"), &s.SSECustomerKey, new(base64.StdEncoding.EncodeToString(digest[:]))}, nil
}

func (o *s3Object) path() string { return o.settings.Bucket + "/" + o.key }

// read compares the object with its digest in the table, which guards against stores that give an old
// version for a while after a write.
func (o *s3Object) read(ctx context.Context) ([]byte, error) {
	const attempts, pause = 5, time.Second
	for attempt := 1; ; attempt++ {
		data, err := o.get(ctx, o.key)
		if err != nil || o.table == nil {
			return data, err
		}
		switch expected, err := o.table.digest(ctx); {
		case err != nil || expected == "" || expected == digestOf(data):
			return data, err
		case attempt == attempts:
			return nil, fmt.Errorf("the object does not match its digest in the DynamoDB table %s. If the object is the right state, set the Digest of the item %q to %s",
				o.table.name, o.table.digestID(), digestOf(data))
		}
		time.Sleep(pause)
	}
}

func digestOf(data []byte) string { return fmt.Sprintf("%x", md5.Sum(data)) }

// write drops the old digest first. A kill then leaves none, which every tool accepts, and never a wrong one.
func (o *s3Object) write(ctx context.Context, data []byte) error {
	if o.table != nil {
		if err := o.table.dropDigest(ctx); err != nil {
			return err
		}
	}
	if _, err := o.client.PutObject(ctx, o.upload(o.key, data, o.settings.StateTags)); err != nil || o.table == nil {
		return err
	}
	return o.table.setDigest(ctx, digestOf(data))
}

// get gives nil if the bucket has no such object.
func (o *s3Object) get(ctx context.Context, key string) ([]byte, error) {
	object, err := o.client.GetObject(ctx, &s3.GetObjectInput{
		Bucket: &o.settings.Bucket, Key: &key,
		SSECustomerAlgorithm: o.customerKey.algorithm, SSECustomerKey: o.customerKey.key, SSECustomerKeyMD5: o.customerKey.digest,
	})
	if _, isMissing := errors.AsType[*types.NoSuchKey](err); isMissing {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer object.Body.Close()
	return limits.StateBytes.ReadAll(object.Body)
}

func (o *s3Object) upload(key string, data []byte, tags map[string]string) *s3.PutObjectInput {
	tagging := url.Values{}
	for name, value := range tags {
		tagging.Set(name, value)
	}
	input := &s3.PutObjectInput{
		Bucket: &o.settings.Bucket, Key: &key, Body: bytes.NewReader(data), ContentType: new("application/json"),
		ACL: types.ObjectCannedACL(o.settings.ACL), Tagging: optional(tagging.Encode()),
		SSECustomerAlgorithm: o.customerKey.algorithm, SSECustomerKey: o.customerKey.key, SSECustomerKeyMD5: o.customerKey.digest,
	}
	if !o.settings.SkipChecksum {
		// A checksum that is given goes in a header. The SDK's own goes in a trailer, which many stores reject.
		sum := sha256.Sum256(data)
		input.ChecksumAlgorithm, input.ChecksumSHA256 = types.ChecksumAlgorithmSha256, new(base64.StdEncoding.EncodeToString(sum[:]))
	}
	switch {
	case !o.settings.Encrypt || o.customerKey.key != nil:
	case o.settings.KMSKeyID != "":
		input.ServerSideEncryption, input.SSEKMSKeyId = types.ServerSideEncryptionAwsKms, &o.settings.KMSKeyID
	default:
		input.ServerSideEncryption = types.ServerSideEncryptionAes256
	}
	return input
}
