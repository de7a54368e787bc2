// Bare Zarr arrays: how chunks are stored, and which of them are read.

#include "io/FormatRegistry.h"
#include "io/VolumeLoader.h"
#include "tests/io/support/ZarrFiles.h"
#include "tests/io/support/ZipFiles.h"

#include <QFile>
#include <QTest>

using namespace raysum;
using namespace raysum::test;

namespace {

QByteArray shorts(const std::vector<std::int16_t>& values = {1, 2, 3, 4}) {
    return bytesOf(values);
}

Files version2(const QByteArray& changes, const QByteArray& chunk = {}, const QString& key = "0.0.0") {
    return Files{{".zarray", zarray(changes)}} + (chunk.isNull() ? Files() : Files{{key, chunk}});
}

Files version3(const QByteArray& changes, const QByteArray& chunk = {}, const QString& key = "c/0/0/0") {
    return Files{{"zarr.json", zarrJson(changes)}} + (chunk.isNull() ? Files() : Files{{key, chunk}});
}

/// With B for the codec that gives little-endian bytes, and T for one that exchanges x and z.
QByteArray codecs(QByteArray list) {
    return "'codecs':[" +
           list.replace("B", "{'name':'bytes', 'configuration':{'endian':'little'}}")
               .replace("T", "{'name':'transpose', 'configuration':{'order':[2,1,0]}}") +
           ']';
}

QByteArray sharding(const QByteArray& innerShape, const QByteArray& innerCodecs = "B", const QByteArray& more = {}) {
    return "{'name':'sharding_indexed', 'configuration':{'chunk_shape':[" + innerShape + "], 'codecs':[" + innerCodecs +
           "], 'index_codecs':[B, 'crc32c']" + more + "}}";
}

QByteArray flipped(QByteArray bytes, qsizetype at) {
    bytes[at] = static_cast<char>(~bytes[at]);
    return bytes;
}

bool countsUp(const Volume& volume, const Box& box, const Size3& whole) {
    std::int64_t at = 0;
    bool same = volume.size() == sizeOf(box);
    for (std::int64_t z = box.z.begin; z < box.z.end; ++z) {
        for (std::int64_t y = box.y.begin; y < box.y.end; ++y) {
            for (std::int64_t x = box.x.begin; x < box.x.end; ++x) {
                same = same && volume.voxels.valueAt(at++) == static_cast<double>((z * whole.y + y) * whole.x + x);
            }
        }
    }
    return same;
}

} // namespace

class ZarrTest : public QObject {
    Q_OBJECT

private slots:
    void readsChunks_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const Files& files, const char* values = "1 2 3 4",
                            const char* type = "int16") {
            QTest::newRow(name) << files << QString("2x1x2 %1, ? ? ? mm: %2").arg(type, values);
        };
        row("plain", version2("", shorts()));
        row("big-endian", version2("'dtype':'>i2'", bytesOf<std::int16_t>({1, 2, 3, 4}, true)));
        row("Fortran order", version2("'order':'F'", shorts({1, 3, 2, 4})));
        row("keys with slashes", version2("'dimension_separator':'/'", shorts(), "0/0/0"));
        row("slashes that are not declared", version2("", shorts(), "0/0/0"));
        row("the same without the first chunk", version2("'chunks':[1,1,2]", shorts({3, 4}), "1/0/0"), "0 0 3 4");
        row("blosc", version2("'compressor':{'id':'blosc'}", blosc(shorts())));
        row("zstd", version2("'compressor':{'id':'zstd'}", zstd(shorts())));
        row("gzip", version2("'compressor':{'id':'gzip'}", gzip(shorts())));
        row("zlib", version2("'compressor':{'id':'zlib'}", qCompress(shorts()).mid(4)));
        row("bzip2", version2("'compressor':{'id':'bz2'}", bzip2(shorts())));
        row("an edge chunk is stored whole", version2("'chunks':[2,1,3]", shorts({1, 2, 9, 3, 4, 9})));
        row("an absent chunk is the fill value", version2("'chunks':[1,1,2], 'fill_value':-7", shorts({1, 2})),
            "1 2 -7 -7");
        row("a fill value of null", version2("'fill_value':null"), "0 0 0 0");
        row("a fill value of NaN", version2("'dtype':'<f4', 'fill_value':'NaN'"), "nan nan nan nan", "float32");
        row("NaN as Python writes it",
            {{".zarray", zarray("'dtype':'<f8', 'fill_value':'NaN'").replace(R"("NaN")", "NaN")}}, "nan nan nan nan",
            "float64");
        row("NaN within a text", version2("'note':'1, NaN, 2'", shorts()));
        row("booleans", version2("'dtype':'|b1', 'fill_value':true"), "1 1 1 1", "uint8");
        row("64-bit integers", version2("'dtype':'<i8'", bytesOf<std::int64_t>({1, -2, 3, 1LL << 40})),
            "1 -2 3 1099511627776", "float64");
        row("half floats", version2("'dtype':'>f2'", bytesOf<std::uint16_t>({0x3c00, 0x4000, 0x3800, 0xc400}, true)),
            "1 2 0.5 -4", "float32");

        row("Zarr 3", version3("", shorts()));
        row("Zarr 3, big-endian", version3("'codecs':[{'name':'bytes', 'configuration':{'endian':'big'}}]",
                                           bytesOf<std::int16_t>({1, 2, 3, 4}, true)));
        row("keys with dots", version3("'chunk_key_encoding':{'name':'default', 'configuration':{'separator':'.'}}",
                                       shorts(), "c.0.0.0"));
        row("keys as in Zarr 2", version3("'chunk_key_encoding':{'name':'v2'}", shorts(), "0.0.0"));
        row("transposed", version3(codecs("T, B"), shorts({1, 3, 2, 4})));
        row("transposed twice", version3(codecs("T, T, B"), shorts()));
        row("a checksum after compression", version3(codecs("B, 'zstd', 'crc32c'"), withCrc32c(zstd(shorts()))));
        row("a checksum before compression", version3(codecs("B, 'crc32c', 'gzip'"), gzip(withCrc32c(shorts()))));
        row("a fill value in hex", version3("'data_type':'float32', 'fill_value':'0x3fc00000'"), "1.5 1.5 1.5 1.5",
            "float32");
        row("an extension that may be ignored", version3("'notes':{'must_understand':false}", shorts()));
        row("a shard",
            version3(codecs(sharding("1,1,2", "B, 'zstd'")), shard({zstd(shorts({1, 2})), zstd(shorts({3, 4}))})));
        row("a shard with its index first", version3(codecs(sharding("1,1,2", "B", ", 'index_location':'start'")),
                                                     shard({shorts({1, 2}), shorts({3, 4})}, false)));
        row("a shard with an empty chunk",
            version3("'fill_value':5," + codecs(sharding("1,1,2")), shard({{}, shorts({3, 4})})), "5 5 3 4");
        row("an absent shard", version3("'fill_value':5," + codecs(sharding("1,1,2"))), "5 5 5 5");
        row("a transposed shard",
            version3(codecs("T," + sharding("1,1,1")), shard({shorts({1}), shorts({3}), shorts({2}), shorts({4})})));
    }

    void readsChunks() {
        QFETCH(Files, files);
        QTEST(describe(TempFiles(files).load("")), "expected");
    }

    void refuses_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* name, const Files& files, const char* cause) {
            QTest::newRow(name) << files << cause;
        };
        row("an unknown compressor", version2("'compressor':{'id':'lzma'}"), "lzma");
        row("a filter", version2("'filters':[{'id':'delta'}]", shorts()), "delta");
        row("an unknown codec before the bytes", version3(codecs("'scale_offset', B"), shorts()), "scale_offset");
        row("an unknown codec after them", version3(codecs("B, 'numcodecs.shuffle'"), shorts()), "numcodecs.shuffle");
        row("shards in shards", version3(codecs(sharding("1,1,2", sharding("1,1,1")))), "within a shard");
        row("a storage transformer", version3("'storage_transformers':[{'name':'offset'}]"), "offset");
        row("an extension", version3("'notes':{}"), "notes");
        row("another chunk grid", version3("'chunk_grid':{'name':'rectilinear'}"), "rectilinear");
        row("complex numbers", version2("'dtype':'<c8'"), "<c8");
        row("a fill value outside the type", version2("'fill_value':40000"), "fill_value");
        row("no byte order", version3("'codecs':['bytes']"), "byte order");
        row("metadata that are no JSON", {{".zarray", "{"}}, "not valid JSON");
        row("a group of no image", {{".zgroup", "{}"}, {"raw/.zarray", zarray()}}, "raw");

        row("a short chunk", version2("", shorts({1, 2, 3})), "0.0.0");
        row("an empty chunk", version2("'compressor':{'id':'blosc'}", QByteArray("")), "damaged");
        row("cut blosc", version2("'compressor':{'id':'blosc'}", blosc(shorts()).chopped(1)), "damaged");
        row("cut gzip", version2("'compressor':{'id':'gzip'}", gzip(shorts()).chopped(2)), "truncated");
        row("too few values", version2("'compressor':{'id':'zstd'}", zstd(shorts({1, 2}))), "damaged");
        row("too many values", version2("'compressor':{'id':'gzip'}", gzip(QByteArray(1 << 20, 0))), "damaged");
        row("a wrong checksum", version3(codecs("B, 'crc32c'"), flipped(withCrc32c(shorts()), 0)), "checksum");
        row("a file in the place of the chunks' folder", version3("", shorts(), "c"), "c/0/0/0");
        const QByteArray sound = shard({shorts({1, 2}), shorts({3, 4})});
        row("a damaged index", version3(codecs(sharding("1,1,2")), flipped(sound, 8)), "checksum");
        row("a shard shorter than its index", version3(codecs(sharding("1,1,2")), sound.first(20)), "truncated");
        row("an index that leaves its shard",
            version3(codecs(sharding("1,1,2")), withCrc32c(bytesOf<std::int64_t>({0, 4, 4, 1LL << 50}))),
            "past its end");

        row("an absurd shape", version2("'shape':[1000000,1000000,1000000]"), "more voxels than");
        row("an absurd side", version2("'shape':[1000000000,8,8], 'chunks':[1000,8,8]"), "along an axis");
        row("an absurd chunk", version2("'chunks':[2000,2000,2000]"), "its chunks have");
        row("chunks without size", version2("'chunks':[2,0,2]"), "size of 0");
        row("countless tiny chunks", version2("'shape':[500,500,500], 'chunks':[1,1,1]"), "chunks of fewer");
        row("an absurd index",
            version3("'chunk_grid':{'name':'regular', 'configuration':{'chunk_shape':[999,999,999]}}," +
                     codecs(sharding("1,1,1"))),
            "its shards have");
    }

    void refuses() {
        QFETCH(Files, files);
        QFETCH(QString, cause);
        const QString error = TempFiles(files).validationError("");
        QVERIFY2(error.contains(cause), qPrintable(error));
    }

    void readsAttributes_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("values");
        QTest::addColumn<QString>("warning");
        const auto row = [](const char* name, const Files& files, const char* values, const char* warning = "") {
            QTest::newRow(name) << files << values << warning;
        };
        const auto with = [](const QByteArray& attributes, const QByteArray& changes = {}) {
            return version2(changes, shorts()) + Files{{".zattrs", json('{' + attributes + '}')}};
        };
        const QByteArray xarray = "'_ARRAY_DIMENSIONS':['z','y','x']";
        row("packed values", with("'scale_factor':0.5, 'add_offset':2"), "2.5 3 3.5 4");
        row("xarray's fill value is missing", with(xarray, "'fill_value':2"), "1 nan 3 4");
        row("a plain fill value is not", with("", "'fill_value':2"), "1 2 3 4");
        row("nor is a default of 0", version2("") + Files{{".zattrs", json('{' + xarray + '}')}}, "0 0 0 0");
        row("both in Zarr 3", version3("'attributes':{'scale_factor':2, '_FillValue':3}", shorts()), "2 4 nan 8");
        row("x named first", version3("'dimension_names':['x','y','z']", shorts()), "1 2 3 4", "names differ");
        row("times as slices", with("'_ARRAY_DIMENSIONS':['time','y','x']"), "1 2 3 4", "names differ");
    }

    void readsAttributes() {
        QFETCH(Files, files);
        QFETCH(QString, warning);
        const OpenedFile opened = TempFiles(files).load("");
        QTEST(describe(opened).section(": ", 1), "values");
        QVERIFY(warnsOf(opened.report, warning));
    }

    void levelOnItsOwnGetsAWarning() {
        const TempFiles temp(countingArray("s/0", {2, 1, 2}, {2, 1, 2}) +
                             Files{{"s/.zattrs", json("{'multiscales':[{'datasets':[{'path':'0'}]}]}")}});
        QVERIFY(warnsOf(temp.load("s/0").report, "folder above"));
        QVERIFY(warnsOf(temp.load("s/0/").report, "folder above"));
        QVERIFY(warnsOf(temp.load("s").report, ""));
    }

    void brokenLinkIsNoAbsentChunk() {
        const TempFiles temp(version2(""));
        QVERIFY(QFile::link("nowhere", temp.path("0.0.0").c_str()));
        QVERIFY(temp.validationError("").contains("0.0.0"));
    }

    void lastDimensionIsChannelsAsInNumPy() {
        const TempFiles frames(countingArray("a", {1, 1, 5, 2}, {1, 1, 2, 2}));
        QCOMPARE(describe(frames.load("a", {.frame = 1})), "5x1x1 int16, ? ? ? mm: 1 3 5 7 9");
        const TempFiles color(version2("'shape':[1,1,5,3], 'chunks':[1,1,1,3], 'dtype':'|u1'",
                                       bytesOf<std::uint8_t>({100, 50, 200}), "0.0.1.0"));
        QCOMPARE(describe(color.load("")), "5x1x1 uint8, ? ? ? mm: 0 82 0 0 0");
    }

    void cropsGiveTheirVoxels_data() {
        QTest::addColumn<Shape>("chunk");
        QTest::addColumn<Box>("crop");
        QTest::newRow("all, in chunks that do not divide it") << Shape{4, 3, 5} << Box{{0, 11}, {0, 10}, {0, 9}};
        QTest::newRow("all, in whole slices") << Shape{2, 10, 11} << Box{{0, 11}, {0, 10}, {0, 9}};
        QTest::newRow("one column of chunks") << Shape{4, 3, 5} << Box{{5, 10}, {3, 9}, {0, 8}};
        QTest::newRow("a box that cuts chunks") << Shape{4, 3, 5} << Box{{4, 11}, {2, 7}, {3, 9}};
    }

    void cropsGiveTheirVoxels() {
        QFETCH(Shape, chunk);
        QFETCH(Box, crop);
        QVERIFY(
            countsUp(TempFiles(countingArray("a", {9, 10, 11}, chunk)).load("a", {.crop = crop}), crop, {11, 10, 9}));
    }

    void cropReadsNoOtherChunk() {
        const TempFiles temp(countingArray("a", {4, 4, 4}, {2, 2, 2}) +
                             Files{{"a/1.1.0", "damaged"}, {"a/1.0.1", "damaged"}, {"a/0.1.1", "damaged"}});
        const Box crop{{2, 4}, {2, 4}, {2, 4}};
        QVERIFY(countsUp(temp.load("a", {.crop = crop}), crop, {4, 4, 4}));
        QCOMPARE(temp.load("a", {.crop = crop, .downsample = 2}).voxels.valueAt(0), 2.5 * (16 + 4 + 1));
        QVERIFY(temp.validationError("a").contains("damaged"));
    }

    void slabsDecodeAChunkOnce() {
        const TempFiles temp(countingArray("a", {6, 2, 4}, {3, 2, 2}));
        VolumeLoader loader({.path = temp.path("a")}, ignoreProgress);
        for (std::int64_t z = 0; z < 6; ++z) {
            QVERIFY(countsUp(loader.read({z, z + 1}, ignoreProgress), {{0, 4}, {0, 2}, {z, z + 1}}, {4, 2, 6}));
            for (const char* column : {"0", "1"}) {
                std::filesystem::remove(temp.path(QString("a/%1.0.%2").arg(z / 3).arg(column)));
            }
        }
    }

    void metadataFileOpensItsFolder() {
        const OpenedFile opened = TempFiles({{"a/zarr.json", zarrJson()}, {"a/c/0/0/0", shorts()}}).load("a/zarr.json");
        QCOMPARE(describe(opened), "2x1x2 int16, ? ? ? mm: 1 2 3 4");
        QCOMPARE(opened.name, "a");
    }

    void opensInAZip() {
        Files counting = countingArray("scan.zarr", {4, 4, 4}, {2, 2, 2});
        counting.removeLast();
        const TempFiles temp(
            {{"2.zip", zipFile(counting)},
             {"3.zip",
              zipFile(version3(codecs(sharding("1,1,2")), shard({shorts({1, 2}), shorts({3, 4})})), {.method = 0})}});
        const Box crop{{1, 4}, {0, 3}, {0, 2}};
        QVERIFY(countsUp(temp.load("2.zip", {.crop = crop}), crop, {4, 4, 4}));
        QCOMPARE(temp.load("2.zip").voxels.valueAt(63), 0.0);
        QCOMPARE(describe(temp.load("3.zip")), "2x1x2 int16, ? ? ? mm: 1 2 3 4");
    }

    void everyFileOfTheStoreIsAnInput() {
        const TempFiles temp(countingArray("s/a", {2, 2, 2}, {1, 2, 2}) +
                             Files{{"s/.zgroup", "{}"}, {"s/b/zarr.json", "{}"}, {"s2/other.npy", "x"}});
        QVERIFY(readsFile(temp.path("s/a"), temp.path("s/a/1.0.0")));
        QVERIFY(readsFile(temp.path("s/a/.zarray"), temp.path("s2/../s/b/zarr.json")));
        QVERIFY(!readsFile(temp.path("s/a"), temp.path("s2/other.npy")));
    }
};

QTEST_GUILESS_MAIN(ZarrTest)
#include "ZarrTest.moc"
